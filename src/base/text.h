// Users' text, made safe to show.
#pragma once

// Replaces with '?' each byte of a control character (C0, DEL, C1) and of invalid UTF-8.
void text_make_printable(char *text);

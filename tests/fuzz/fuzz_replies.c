// Whatever a terminal sends, the sizes learnt from it are sane, and keys get through afterwards.
#include "fuzz/fuzz.h"
#include "term/graphics.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    TermParser parser = {0};
    TermGraphics graphics = {0};
    for (size_t i = 0; i < size; i++) {
        const TermEvent event = term_parse(&parser, bytes[i]);
        term_graphics_note(&graphics, &event);
    }
    FUZZ_REQUIRE(graphics.sixel_most_width >= 0 && graphics.sixel_most_height >= 0);
    FUZZ_REQUIRE(graphics.cell_width >= 0 && graphics.cell_height >= 0);
    bool has_quit = false;
    for (size_t i = 0; i < 2 * sizeof parser.body && !has_quit; i++)
        has_quit = term_parse(&parser, 'q').key == 'q';
    FUZZ_REQUIRE(has_quit);
    return 0;
}

# make bench-viewer: times the viewer's frames beside ncurses' own refresh.

.PHONY: bench-viewer

$(BUILD)/bench-viewer: $(BUILD)/tests/bench/viewer.o $(BUILD)/libn88ray.a
	$(LINK) -o $@ $^ $(LIBS)

bench-viewer: $(BUILD)/bench-viewer
	$<

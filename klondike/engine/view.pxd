from klondike.values cimport making

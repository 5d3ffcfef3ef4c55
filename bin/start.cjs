// Apart from the version check, because Node before 12 cannot parse an import.
import("../dist/main.mjs");

// Imported from here, the engine's bundle has one `sleep`, and not a numbered one for each file.
export { setTimeout as sleep } from "node:timers/promises";

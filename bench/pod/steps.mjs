export const group = "kiali-like.example.com";
export const steps = Array.from({ length: 150 }, (_, index) => `step${String(index).padStart(3, "0")}`);
export const pathOf = (step) => `/apis/${group}/v1/namespaces/bench/${step}s`;

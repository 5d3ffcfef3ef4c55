import { writeFileSync } from "node:fs";

/** A vitest reporter that writes a run's failures to `outputFile`, for `npm test` to repeat at its end. */
export default class FailureReporter {
  /** @param {import("vitest/node").Vitest} vitest */
  onInit({ config }) {
    this.file = config.outputFile;
  }

  /**
   * @param {readonly import("vitest/node").TestModule[]} modules
   * @param {readonly import("vitest/node").SerializedError[]} unhandled
   */
  onTestRunEnd(modules, unhandled) {
    const failures = [
      ...modules.flatMap((module) => {
        const inside = (part) => `${module.relativeModuleId} > ${part.fullName}`;
        return [
          ...describe(module.relativeModuleId, module.errors()),
          ...[...module.children.allSuites()].flatMap((suite) => describe(inside(suite), suite.errors())),
          ...[...module.children.allTests("failed")].flatMap((test) => describe(inside(test), test.result().errors)),
        ];
      }),
      ...describe("outside any test", unhandled),
    ];
    writeFileSync(this.file, failures.join(""));
  }
}

/**
 * @param {string} place
 * @param {readonly import("vitest/node").SerializedError[]} errors
 */
function describe(place, errors) {
  return errors.map(({ message, diff = "", stacks = [] }) => {
    const frames = stacks.slice(0, 3).map(({ file, line }) => `at ${file}:${line}`);
    const lines = [...`${message}\n${diff}`.split("\n").filter(Boolean).slice(0, 20), ...frames];
    return `  ${place}\n${lines.map((line) => `    ${line.slice(0, 300)}\n`).join("")}`;
  });
}

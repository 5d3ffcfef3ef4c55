import { holdPipedValues } from "../../commands/install/given-values.ts";
import type { TypedWords } from "../../commands/verify/report/findings.ts";
import type { VerifyRequest } from "../../commands/verify/verify.ts";
import { type HelmArgument, wordsOf } from "../../helm/arguments.ts";
import { valueFileFlags } from "../../helm/template.ts";
import { defaultTimeoutSeconds } from "../../model/plan.ts";
import { flagWords } from "../../printed-commands.ts";
import type { VerifyFlags } from "./command.ts";

const defaultSettleSeconds = 10;

export async function requestOf(flags: VerifyFlags): Promise<Omit<VerifyRequest, "report">> {
  const { version, repo, plainHttp, set, setString, releaseName } = flags;
  const each = (flag: string, values: string[] = []): HelmArgument[] =>
    values.map((value) => ({
      flag,
      value,
      words: flag === "values" ? valueFileFlags([value]) : [`--${flag}=${value}`],
    }));
  const held = await holdPipedValues([
    ...each("values", flags.values),
    ...each("set-json", flags.setJson),
    ...each("set-literal", flags.setLiteral),
    ...each("set-file", flags.setFile),
  ]);
  return {
    pull: { version, repo, plainHttp },
    render: { set, setString, releaseName, oneOff: { flags: wordsOf(held) } },
    samples: flags.samples ?? [],
    learn: flags.learn ?? false,
    timeoutMs: (flags.timeout ?? defaultTimeoutSeconds) * 1000,
    settleMs: (flags.settle ?? defaultSettleSeconds) * 1000,
  };
}

export function typedWordsOf(flags: VerifyFlags): TypedWords {
  const { version, repo, values, set, setString, releaseName, setJson, setLiteral, setFile, samples } = flags;
  const [timeout, settle] = [flags.timeout, flags.settle].map((seconds) => seconds && `${seconds}s`);
  return {
    chart: [
      ...flagWords({ "--version": version, "--repo": repo, "-f": values, "--set": set, "--set-string": setString }),
      ...flagWords({ "--release-name": releaseName }),
      ...(flags.plainHttp ? ["--plain-http"] : []),
    ],
    verify: [
      ...flagWords({ "--set-json": setJson, "--set-literal": setLiteral, "--set-file": setFile, "--samples": samples }),
      ...flagWords({ "--timeout": timeout || undefined, "--settle": settle || undefined }),
    ],
    ignore: flags.ignore ?? [],
  };
}

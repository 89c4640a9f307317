import { CommandError, EXIT, printable } from "@/lib/cli/exit";
import type { App } from "@/lib/contract/catalog";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import type { PreparedStep } from "@/lib/executor/prepare-step";
import { Problem, pointer, under } from "@/lib/platform/errors";
import { checkClaim, claimsOf } from "./claims";
import { readContract, readSamples, type Samples } from "./samples";
import { TestCopy } from "./test-copy";

type Verdict = "holds" | "FALSE" | "UNTESTED" | "no sample";

function problemOf(error: unknown): Problem {
  if (error instanceof Problem) return error;
  throw error;
}

function openCopy(app: App, samples: Samples, file: string): TestCopy {
  try {
    return new TestCopy(app, samples.connection);
  } catch (error) {
    throw new CommandError(`${file}: ${problemOf(error).message}`);
  }
}

/** Every sample is checked before any is sent. */
function prepareAll(copy: TestCopy, { samples, report }: Samples): PreparedStep[] {
  return samples.map((sample, index) => {
    try {
      return copy.prepare(sample);
    } catch (error) {
      const { issues, message, code } = problemOf(error);
      const found = code === "invalid_input" ? issues : [{ path: "/operation", message }];
      throw new CommandError(report(under(pointer("samples", index), found)));
    }
  });
}

async function verdictOf(copy: TestCopy, sample: PreparedStep, claim: string): Promise<[Verdict, string]> {
  try {
    const fault = await checkClaim(copy, sample, claim);
    return fault ? ["FALSE", fault] : ["holds", ""];
  } catch (error) {
    return ["UNTESTED", `The sample did not go through. ${problemOf(error).message}`];
  }
}

export async function checkEffects(file: string, flags: { samples: string; confirm?: string }): Promise<void> {
  const samples = readSamples(flags.samples);
  const app = readContract(file, samples.app);
  const { origin, host } = new URL(samples.connection.base_url);
  const copy = openCopy(app, samples, flags.samples);
  const prepared = prepareAll(copy, samples);
  if (flags.confirm !== host) {
    const risk = `This sends real writes to ${origin}, some of them twice, and nobody reviews them.`;
    throw new CommandError(`${risk} If that is a test copy, add --confirm ${host}. Nothing was sent.`, EXIT.usage);
  }

  const counts = { holds: 0, FALSE: 0, UNTESTED: 0, "no sample": 0 };
  function say(operation: string, claim: string, [verdict, detail]: [Verdict, string]): void {
    counts[verdict]++;
    console.log(printable(`${verdict.padEnd(9)}  ${operation}: ${claim}${detail && `. ${detail}`}`));
  }
  for (const sample of prepared) {
    for (const claim of claimsOf(sample.operation))
      say(sample.operation.name, claim, await verdictOf(copy, sample, claim));
  }
  await copy.close();
  for (const operation of [...app.resources.values()].flatMap(supportedOperations)) {
    if (prepared.some((sample) => sample.operation === operation)) continue;
    for (const claim of claimsOf(operation)) say(operation.name, claim, ["no sample", ""]);
  }
  console.log(
    `\n${counts.holds} held, ${counts.FALSE} false, ${counts.UNTESTED} untested, ${counts["no sample"]} without a sample.`,
  );
  if (counts.FALSE > 0)
    throw new CommandError(
      "Correct the App or the Contract. An effect that is false can make the gateway write twice.",
    );
  if (counts.UNTESTED > 0) throw new CommandError("Correct the samples that did not go through, and run this again.");
}

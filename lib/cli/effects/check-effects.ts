import { CommandError, EXIT, printable } from "@/lib/cli/exit";
import type { App } from "@/lib/contract/catalog";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import type { Work } from "@/lib/executor/work";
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
function worksOf(copy: TestCopy, { samples, report }: Samples): Work[] {
  return samples.map((sample, index) => {
    try {
      return copy.workOf(sample);
    } catch (error) {
      const { issues, message, code } = problemOf(error);
      const found = code === "invalid_input" ? issues : [{ path: "/operation", message }];
      throw new CommandError(report(under(pointer("samples", index), found)));
    }
  });
}

async function verdictOf(copy: TestCopy, work: Work, claim: string): Promise<[Verdict, string]> {
  try {
    const fault = await checkClaim(copy, work, claim);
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
  const works = worksOf(copy, samples);
  if (flags.confirm !== host) {
    const risk = `This sends real writes to ${origin}, some of them twice, and nobody reviews them.`;
    throw new CommandError(`${risk} If that is a test copy, add --confirm ${host}. Nothing was sent.`, EXIT.usage);
  }

  const counts = { holds: 0, FALSE: 0, UNTESTED: 0, "no sample": 0 };
  function say(operation: string, claim: string, [verdict, detail]: [Verdict, string]): void {
    counts[verdict]++;
    console.log(printable(`${verdict.padEnd(9)}  ${operation}: ${claim}${detail && `. ${detail}`}`));
  }
  for (const work of works) {
    for (const claim of claimsOf(work.operation)) say(work.operation.name, claim, await verdictOf(copy, work, claim));
  }
  await copy.close();
  for (const operation of [...app.resources.values()].flatMap(supportedOperations)) {
    if (works.some((work) => work.operation === operation)) continue;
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

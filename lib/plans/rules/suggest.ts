import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { holdsIds } from "@/lib/contract/records/fields";
import { resourceOfStep } from "@/lib/plans/step";
import { findRefs } from "@/lib/plans/step-refs";
import { stored } from "@/lib/plans/stored-step";
import { own } from "@/lib/platform/json";
import { Bounds } from "./bounds";
import { isChanged, type PastPlan, visitPastPlans } from "./past-plans";
import { replayDrafts } from "./replay";
import { type Replay, replaySchema } from "./replay-schemas";
import { loadRules, type RuleDefinition, ruleSchema } from "./rule";

const FEWEST_PLANS = 10;
const MOST_SUGGESTIONS = 5;
const DAY_SECONDS = 24 * 60 * 60;

export const suggestionSchema = z.object({
  rule: ruleSchema.describe("To go after the present rules."),
  agent: z.string(),
  fields: z.array(z.string()).describe("The labels of the fields that it lets the agent write."),
  approved_plans: z.number().describe("In how many Plans people approved this kind of change as it was proposed."),
  saved_reviews: z
    .number()
    .describe("How many of the past Plans that people approved it would have approved for them."),
  replay: replaySchema,
});
export type Suggestion = z.output<typeof suggestionSchema>;

/** One agent's writes of the same fields, by one operation on one Connection. */
interface Kind {
  readonly agent: string;
  readonly crn: string;
  readonly operation: string;
  readonly fields: Map<string, { label: string; holdsIds: boolean; bounds: Bounds }>;
  /** The Plans in which people approved it. */
  readonly approvals: Map<string, { at: number; steps: number }>;
  largestPlan: number;
}

/** `doubted` is for any agent: what people turned down from one, they have not always approved. */
type History = { kinds: Map<string, Kind>; doubted: Set<string> };

const changeOf = (crn: string, operation: string, fields: Iterable<string>): string =>
  JSON.stringify([crn, operation, ...fields]);

function learn({ kinds, doubted }: History, { plan, run, fate, proposed }: PastPlan): void {
  for (const step of proposed.filter(({ kind }) => kind !== "delete")) {
    const { binding, resource } = resourceOfStep(run, step);
    const { input } = stored.content(step);
    const names = Object.keys(input).sort();
    const change = changeOf(binding.crn, step.operation, names);
    if (fate === "rejected" || isChanged(plan.steps[step.index] ?? step)) doubted.add(change);
    // A rule would show a private Plan's values to all who may read the rules.
    if (fate !== "approved" || plan.privateTo.length > 0 || findRefs(input).length > 0) continue;

    const fresh = (name: string) => ({
      label: resource.fields.get(name)?.label ?? name,
      holdsIds: holdsIds(resource, name),
      bounds: new Bounds(),
    });
    const kind: Kind = kinds.get(plan.agent.name + change) ?? {
      agent: plan.agent.name,
      crn: binding.crn,
      operation: step.operation,
      fields: new Map(names.map((name) => [name, fresh(name)])),
      approvals: new Map(),
      largestPlan: 0,
    };
    kinds.set(plan.agent.name + change, kind);
    const record = (step.kind !== "create" && stored.record(step)) || {};
    for (const [name, { bounds }] of kind.fields) bounds.add(input[name] ?? null, own(record, name));
    kind.approvals.set(plan.id, {
      at: plan.createdAt.getTime() / 1000,
      steps: (kind.approvals.get(plan.id)?.steps ?? 0) + 1,
    });
    kind.largestPlan = Math.max(kind.largestPlan, proposed.length);
  }
}

function busiestDay({ approvals }: Kind): number {
  const all = [...approvals.values()];
  const inDayFrom = (start: number): number =>
    all.reduce((sum, { at, steps }) => (at >= start && at <= start + DAY_SECONDS ? sum + steps : sum), 0);
  return Math.max(...all.map(({ at }) => inDayFrom(at)));
}

/** The narrowest rule that covers what was approved. Null where a field has no bound. */
function ruleFor(kind: Kind, taken: Set<string>): RuleDefinition | null {
  const { agent, crn, operation, fields, largestPlan } = kind;
  const bounds = [...fields].map(([name, field]) => field.bounds.conditionOn(name, field.holdsIds));
  if (bounds.includes(null)) return null;
  const stem = [operation, ...fields.keys()]
    .join("-")
    .replace(/[^A-Za-z0-9]+/g, "-")
    .toLowerCase()
    .slice(0, 50);
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
  taken.add(name);
  const when = [
    `agent.name == ${JSON.stringify(agent)}`,
    `plan.steps <= ${largestPlan}`,
    `size(input) == ${fields.size}`,
    ...bounds,
  ].join(" &&\n");
  const budget = { steps: busiestDay(kind), per_seconds: DAY_SECONDS };
  return (
    ruleSchema.safeParse({ name, connections: [crn], operations: [operation], when, outcome: "approve", budget })
      .data ?? null
  );
}

/** Rules for changes that people have often approved as proposed, and never turned down. Nothing is stored. */
export async function suggestRules(context: MemberContext): Promise<Suggestion[]> {
  const history: History = { kinds: new Map(), doubted: new Set() };
  await visitPastPlans(context, (past) => learn(history, past));
  const saved = (await loadRules(context.db)).map(({ author: _, authorId: __, ...definition }) => definition);
  const taken = new Set(saved.map(({ name }) => name));
  const candidates = [...history.kinds.values()]
    .filter(({ crn, operation, fields }) => !history.doubted.has(changeOf(crn, operation, fields.keys())))
    .filter(({ approvals }) => approvals.size >= FEWEST_PLANS)
    .sort((a, b) => b.approvals.size - a.approvals.size)
    .flatMap((kind) => [ruleFor(kind, taken)].flatMap((rule) => (rule ? [{ kind, rule }] : [])))
    .slice(0, 2 * MOST_SUGGESTIONS);
  if (candidates.length === 0) return [];

  const [present, ...replays] = await replayDrafts(context, [saved, ...candidates.map(({ rule }) => [...saved, rule])]);
  const spared = (replay: Replay | undefined): number => replay?.outcomes.approve.approved ?? 0;
  return candidates
    .map(({ kind, rule }, at) => ({
      rule,
      agent: kind.agent,
      fields: [...kind.fields.values()].map(({ label }) => label),
      approved_plans: kind.approvals.size,
      saved_reviews: spared(replays[at]) - spared(present),
      replay: replays[at] as Replay,
    }))
    .filter(({ saved_reviews }) => saved_reviews > 0)
    .slice(0, MOST_SUGGESTIONS);
}

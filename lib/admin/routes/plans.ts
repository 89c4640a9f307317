import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import type { HttpRequest } from "@/lib/http/message";
import { noInput, route, TENANT } from "@/lib/http/route";
import { repropose } from "@/lib/plans/follow-up/repropose";
import { undo } from "@/lib/plans/follow-up/undo";
import { inTurn, inTurnWithApp } from "@/lib/plans/large-plans";
import { cancelAsMember } from "@/lib/plans/lifecycle/cancel";
import type { Plan } from "@/lib/plans/plan";
import { decide, decisionSchema } from "@/lib/plans/review/decide";
import { revise, revisionSchema } from "@/lib/plans/review/revise";
import { settle, settlementSchema, stepIndexOf } from "@/lib/plans/review/settle";
import { progressOf } from "@/lib/plans/views/progress";
import { countQueue, listQueue } from "@/lib/plans/views/queue";
import { queueQuerySchema } from "@/lib/plans/views/queue-search";
import { referencedNamesOf } from "@/lib/plans/views/referenced-names";
import { reviewOf, stepPayloadOf } from "@/lib/plans/views/review";
import {
  progressSchema,
  queuedPlanSchema,
  type Review,
  referencedNamesSchema,
  reviewSchema,
  stepPayloadSchema,
  stepWarningSchema,
} from "@/lib/plans/views/schemas";
import { warningsOf } from "@/lib/plans/views/warnings";
import { findVisiblePlan } from "@/lib/plans/visibility";

const answerSchema = z.object({ plan: reviewSchema });
const leftOutSchema = z.array(z.object({ index: z.number(), reason: z.string() }));

const briefSchema = z.strictObject({
  brief: z
    .stringbool()
    .default(false)
    .describe("Gives each Step's `result` and `request` as null. Its own route has them."),
});

type Asked = { request: HttpRequest; query: z.output<typeof briefSchema> };

/** Labels come in the first language that the browser asks for. */
async function answer(context: MemberContext, { request, query }: Asked, plan: Plan): Promise<{ plan: Review }> {
  const locale = request.headers["accept-language"]?.match(/[\w-]+/)?.[0];
  return { plan: await inTurn(context, plan.id, () => reviewOf(context, plan, { locale, ...query })) };
}

export const planRoutes = [
  route({
    method: "GET",
    path: `${TENANT}/plans`,
    summary: "List the Plans that you may see, newest first. A page of a search may be empty and still have a cursor",
    permission: "member",
    input: queueQuerySchema,
    output: z.object({ plans: z.array(queuedPlanSchema), next_cursor: z.string().nullable() }),
    handle: listQueue,
  }),
  route({
    method: "GET",
    path: `${TENANT}/plans/counts`,
    summary: "Count the Plans that wait or run, and the Steps that need attention, each up to 1,000",
    permission: "member",
    input: noInput,
    output: z.object({ awaiting: z.number(), running: z.number(), attention: z.number() }),
    handle: countQueue,
  }),
  route({
    method: "GET",
    path: `${TENANT}/plans/{id}`,
    summary: "Read a Plan with all of its Steps",
    permission: "member",
    input: briefSchema,
    output: answerSchema,
    handle: async (context, query, { params, request }) =>
      answer(context, { request, query }, await findVisiblePlan(context, params.id)),
  }),
  route({
    method: "GET",
    path: `${TENANT}/plans/{id}/steps/{index}`,
    summary: "Read one Step's raw request and its result",
    permission: "member",
    input: noInput,
    output: stepPayloadSchema,
    handle: async (context, _, { params }) =>
      stepPayloadOf(context, await findVisiblePlan(context, params.id), stepIndexOf(params)),
  }),
  route({
    method: "GET",
    path: `${TENANT}/plans/{id}/progress`,
    summary: "Read the status of each Step, and whether anything else has changed",
    permission: "member",
    input: noInput,
    output: progressSchema,
    handle: async (context, _, { params }) => progressOf(context, await findVisiblePlan(context, params.id)),
  }),
  route({
    method: "GET",
    path: `${TENANT}/plans/{id}/warnings`,
    summary:
      "Find the Steps that are odd, or whose record has changed, since the proposal or the Plan that this follows, or is in another open Plan",
    permission: "member",
    input: z.strictObject({
      odd: z.stringbool().default(true).describe("False: does not look for odd Steps, which the Plan itself marks."),
    }),
    output: z.object({ warnings: z.array(stepWarningSchema) }),
    handle: async (context, { odd }, { params }) => ({
      warnings: await inTurnWithApp(context, params.id, async () =>
        warningsOf(context, await findVisiblePlan(context, params.id), odd),
      ),
    }),
  }),
  route({
    method: "GET",
    path: `${TENANT}/plans/{id}/names`,
    summary: "Look up the names of the records that a Plan's changes refer to",
    permission: "member",
    input: noInput,
    output: z.object({ steps: z.array(referencedNamesSchema) }),
    handle: async (context, _, { params }) => ({
      steps: await inTurnWithApp(context, params.id, async () =>
        referencedNamesOf(context, await findVisiblePlan(context, params.id)),
      ),
    }),
  }),
  route({
    method: "POST",
    path: `${TENANT}/plans/{id}/decision`,
    summary: "Approve or reject a Plan, naming the hash that you saw",
    permission: "member",
    input: decisionSchema,
    query: briefSchema,
    output: answerSchema,
    handle: async (context, vote, { params, ...asked }) =>
      answer(context, asked, await inTurn(context, params.id, () => decide(context, params.id, vote))),
  }),
  route({
    method: "POST",
    path: `${TENANT}/plans/{id}/revise`,
    summary: "Exclude or edit Steps. The Plan gets a new hash, and earlier votes are cleared",
    permission: "member",
    input: revisionSchema,
    query: briefSchema,
    output: answerSchema,
    handle: async (context, revision, { params, ...asked }) =>
      answer(context, asked, await inTurnWithApp(context, params.id, () => revise(context, params.id, revision))),
  }),
  route({
    method: "POST",
    path: `${TENANT}/plans/{id}/cancel`,
    summary: "Cancel a Plan, as its principal or as one who may decide it",
    permission: "member",
    input: noInput,
    query: briefSchema,
    output: answerSchema,
    handle: async (context, _, { params, ...asked }) =>
      answer(context, asked, await cancelAsMember(context, params.id)),
  }),
  route({
    method: "POST",
    path: `${TENANT}/plans/{id}/repropose`,
    summary: "Make a new Plan of the Steps that wrote nothing",
    permission: "member",
    input: noInput,
    query: briefSchema,
    output: answerSchema.extend({ left_out: leftOutSchema }),
    async handle(context, _, { params, ...asked }) {
      const { plan, leftOut } = await inTurnWithApp(context, params.id, () => repropose(context, params.id));
      return { ...(await answer(context, asked, plan)), left_out: leftOut };
    },
  }),
  route({
    method: "POST",
    path: `${TENANT}/plans/{id}/undo`,
    summary: "Make a new Plan that reverses the Steps that succeeded",
    permission: "member",
    input: z.strictObject({
      with_later_plans: z
        .boolean()
        .default(false)
        .describe("All that its agent wrote later is being undone too. A Step that fails then stops no other."),
    }),
    query: briefSchema,
    output: answerSchema.extend({
      not_undone: leftOutSchema,
      not_restored: z
        .array(z.object({ index: z.number(), field: z.string(), reason: z.string() }))
        .describe("What stays as it was written, of the Steps that are otherwise undone."),
    }),
    async handle(context, { with_later_plans }, { params, ...asked }) {
      const { plan, leftOut } = await inTurnWithApp(context, params.id, () =>
        undo(context, params.id, { isOneOfAll: with_later_plans }),
      );
      return {
        ...(await answer(context, asked, plan)),
        not_undone: leftOut.filter(({ field }) => field === undefined),
        not_restored: leftOut.flatMap(({ field, ...rest }) => (field === undefined ? [] : { ...rest, field })),
      };
    },
  }),
  route({
    method: "POST",
    path: `${TENANT}/plans/{id}/steps/{index}/settle`,
    summary: "Record whether an unknown Step was applied",
    permission: "member",
    input: settlementSchema,
    query: briefSchema,
    output: answerSchema,
    handle: async (context, found, { params, ...asked }) =>
      answer(
        context,
        asked,
        await inTurn(context, params.id, () => settle(context, params.id, Number(params.index), found)),
      ),
  }),
] as const;

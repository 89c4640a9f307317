import { z } from "zod";
import { chainReportSchema, linkSchema, verifyChain } from "@/lib/audit/verify-chain";
import { correctedSchema, correctionViewSchema, listCorrections, previewCorrection } from "@/lib/catalog/corrections";
import { checkAgain, findingSchema } from "@/lib/executor/check-again";
import { noInput, route, TENANT } from "@/lib/http/route";
import { inTurn, inTurnWithApp } from "@/lib/plans/large-plans";
import { dismiss, stepIndexOf } from "@/lib/plans/review/settle";
import { attentionQuerySchema, attentionStepSchema, listAttention } from "@/lib/plans/views/attention";
import { attemptsOf, attemptsSchema, recordNow, recordNowSchema } from "@/lib/plans/views/evidence";

const STEP = `${TENANT}/plans/{id}/steps/{index}` as const;

export const attentionRoutes = [
  route({
    method: "GET",
    path: `${TENANT}/attention`,
    summary: "List the unknown, stale and mismatched Steps that nobody has dealt with",
    permission: "member",
    input: attentionQuerySchema,
    output: z.object({ steps: z.array(attentionStepSchema), next_cursor: z.string().nullable() }),
    handle: listAttention,
  }),
  route({
    method: "GET",
    path: `${TENANT}/corrections`,
    summary: "List the changes to Contracts that would explain recent mismatches and refusals",
    permission: "member",
    input: noInput,
    output: z.object({ corrections: z.array(correctionViewSchema) }),
    handle: async (context) => ({ corrections: await listCorrections(context) }),
  }),
  route({
    method: "POST",
    path: `${TENANT}/corrections/preview`,
    summary: "Give an App's Contract with one of those corrections made. Changes nothing",
    permission: "config.apply",
    input: z.strictObject({ id: z.string().max(100) }),
    output: correctedSchema,
    handle: (context, { id }) => previewCorrection(context, id),
  }),
  route({
    method: "GET",
    path: `${STEP}/attempts`,
    summary: "Read each request that a Step made, and what came of it",
    permission: "member",
    input: noInput,
    output: attemptsSchema,
    handle: (context, _, { params }) => attemptsOf(context, params.id, stepIndexOf(params)),
  }),
  route({
    method: "GET",
    path: `${STEP}/record`,
    summary: "Read a Step's record as it is now",
    permission: "member",
    input: noInput,
    output: recordNowSchema,
    handle: (context, _, { params }) => recordNow(context, params.id, stepIndexOf(params)),
  }),
  route({
    method: "POST",
    path: `${STEP}/check`,
    summary: "Look in the App again for an unknown or mismatched Step. It writes nothing there",
    permission: "member",
    input: noInput,
    output: findingSchema,
    handle: (context, _, { params }) =>
      inTurnWithApp(context, params.id, () => checkAgain(context, params.id, stepIndexOf(params))),
  }),
  route({
    method: "POST",
    path: `${STEP}/dismiss`,
    summary: "Take a stale or mismatched Step off the list of those that need attention",
    permission: "member",
    input: noInput,
    output: z.object({}),
    handle: (context, _, { params }) =>
      inTurn(context, params.id, () => dismiss(context, params.id, stepIndexOf(params))).then(() => ({})),
  }),
  route({
    method: "GET",
    path: `${TENANT}/audit/verify`,
    summary: "Check the audit log's hash chain, and name its first broken link",
    permission: "audit.read",
    input: z.strictObject({ expect: linkSchema.optional() }),
    output: chainReportSchema,
    handle: ({ db }, { expect }) => verifyChain(db, expect),
  }),
] as const;

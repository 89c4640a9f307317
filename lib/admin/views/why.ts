import { z } from "zod";
import { type MemberContext, servesCustomer } from "@/lib/access/member";
import { type Explanation, explainCall } from "@/lib/calls/explain";
import { invalidInput } from "@/lib/platform/errors";
import { emailSchema, nameSchema, text } from "@/lib/platform/schemas";
import { findAgent } from "./agents";

export const whyQuerySchema = z.strictObject({
  principal: emailSchema,
  customer: nameSchema.optional(),
  binding: nameSchema,
  operation: text(300).describe("The full name, such as note.update."),
  tool: text(100).optional().describe("The Tool of the manifest that the call names."),
});

export async function explainFor(
  context: MemberContext,
  agentName: string,
  { principal: email, customer: key, ...question }: z.output<typeof whyQuerySchema>,
): Promise<Explanation> {
  const { db, member } = context;
  const agent = await findAgent(db, agentName);
  const principal = await db.member.findFirst({ where: { email, removedAt: null } });
  if (!principal) throw invalidInput([{ path: "/principal", message: "No member has this address." }]);
  const isInSight = key !== undefined && servesCustomer(member, key);
  const customer = isInSight ? await db.customer.findFirst({ where: { key, removedAt: null } }) : null;
  if (key && !customer) throw invalidInput([{ path: "/customer", message: "No customer has this key." }]);
  return explainCall(
    context,
    { agentId: agent.id, principalId: principal.id, customerId: customer?.id ?? null },
    question,
  );
}

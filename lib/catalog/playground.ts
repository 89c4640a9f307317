import { z } from "zod";
import { type MemberContext, servesCustomer } from "@/lib/access/member";
import { holds } from "@/lib/access/permissions";
import { TOOLS } from "@/lib/gateway/call-tool";

export const playgroundSchema = z.object({
  agents: z.array(z.string()),
  principals: z.array(z.string()).describe("The members for whom the caller may issue an agent token."),
  customers: z.array(z.object({ key: z.string(), name: z.string() })),
  tools: z.array(
    z.object({
      name: z.string(),
      title: z.string(),
      description: z.string(),
      read_only: z.boolean(),
      input_schema: z.looseObject({}),
    }),
  ),
});
export type Playground = z.output<typeof playgroundSchema>;

/** Only the choices: the playground issues an ordinary agent token, and calls the tools as any agent does. */
export async function showPlayground({ db, member }: MemberContext): Promise<Playground> {
  const where = { removedAt: null };
  const agents = await db.agent.findMany({ where, orderBy: { name: "asc" } });
  const principals = holds(member, "tokens.issue_for_others")
    ? await db.member.findMany({ where, orderBy: { email: "asc" } })
    : [member];
  const customers = await db.customer.findMany({ where, orderBy: { key: "asc" } });
  return {
    agents: agents.map((agent) => agent.name),
    principals: principals.map((principal) => principal.email),
    customers: customers.filter(({ key }) => servesCustomer(member, key)),
    tools: TOOLS.map(({ name, title, description, readOnly, inputSchema }) => ({
      name,
      title,
      description,
      read_only: readOnly,
      input_schema: { ...inputSchema },
    })),
  };
}

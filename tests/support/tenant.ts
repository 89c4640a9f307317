import { randomBytes } from "node:crypto";
import { Agent, Client } from "./client";

export const SETUP_TOKEN = "the-set-up-token-of-tests";
export const OWNER = "owner@example.com";
/** Of every account that tests make. */
export const PASSWORD = "a password for tests";

/** Sets an empty server up, and gives the operator's token. */
export async function setUp(url: string): Promise<string> {
  const setup = { setup_token: SETUP_TOKEN, email: OWNER, password: PASSWORD, tenant: "acme" };
  return (await new Client(url).post("/setup", setup)).token;
}

/** A tenant as its owner works with it. Its members' clients take paths below the tenant's own. */
export class Tenant {
  readonly owner: Client;

  constructor(
    readonly url: string,
    operatorToken: string,
    readonly slug = "acme",
  ) {
    this.owner = new Client(url, operatorToken, `/api/v1/tenants/${slug}`);
  }

  static async create(url: string, operatorToken: string): Promise<Tenant> {
    const slug = `t${randomBytes(5).toString("hex")}`;
    await new Client(url, operatorToken).post("/tenants", { slug, name: `Tenant ${slug}` });
    return new Tenant(url, operatorToken, slug);
  }

  crn(connection: string): string {
    return `crn:countersign:${this.slug}:service/${connection}`;
  }

  apply(configuration: unknown) {
    return this.owner.post("/apply", configuration);
  }

  /** Invites a member of the configuration, who accepts with `PASSWORD`. */
  async join(email: string): Promise<Client> {
    const { invitation_token } = await this.owner.post("/invitations", { email });
    const { token } = await new Client(this.url).post("/invitations/accept", { invitation_token, password: PASSWORD });
    return new Client(this.url, token, this.owner.base);
  }

  async agent(name: string, caller: { principal: string; customer?: string; expires_in?: number }): Promise<Agent> {
    const { id, token } = await this.owner.post(`/agents/${name}/tokens`, caller);
    return new Agent(this.url, token, id);
  }

  async decide(verdict: string, { id, hash }: { id: string; hash: string }, member = this.owner, comment?: string) {
    return (await member.post(`/plans/${id}/decision`, { verdict, hash, comment })).plan;
  }

  approve(plan: { id: string; hash: string }, member = this.owner) {
    return this.decide("approve", plan, member);
  }
}

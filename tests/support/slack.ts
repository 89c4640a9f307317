import { createHmac, randomBytes } from "node:crypto";
import { text as readText } from "node:stream/consumers";
import { z } from "zod";
import { listen } from "./listen";

// A stand-in for Slack, written from its documentation of the Web API, Block Kit, rate limits and request signing.

const plain = (max: number) => z.strictObject({ type: z.literal("plain_text"), text: z.string().min(1).max(max) });
const id = z.string().max(255);
const style = z.partialRecord(z.enum(["bold", "italic", "strike", "code"]), z.boolean()).optional();
const inline = z.union([
  z.strictObject({ type: z.literal("text"), text: z.string().min(1), style }),
  z.strictObject({ type: z.literal("link"), url: z.url(), text: z.string().optional(), style }),
]);
const button = z.strictObject({
  type: z.literal("button"),
  action_id: id,
  text: plain(75),
  value: z.string().max(2_000),
  style: z.enum(["primary", "danger"]).optional(),
});
const paragraph = z.strictObject({
  type: z.enum(["rich_text_section", "rich_text_quote", "rich_text_preformatted"]),
  elements: z.array(inline).min(1),
});
/** Only the kinds that parse no markup. Any other counts as a fault, though Slack has many more. */
const blocksSchema = z
  .array(
    z.union([
      z.strictObject({ type: z.literal("rich_text"), elements: z.array(paragraph).min(1) }),
      z.strictObject({ type: z.literal("actions"), elements: z.array(button).min(1).max(25) }),
      z.strictObject({
        type: z.literal("input"),
        block_id: id,
        optional: z.boolean(),
        label: plain(2_000),
        element: z.strictObject({ type: z.literal("plain_text_input"), action_id: id, max_length: z.int().max(3_000) }),
      }),
    ]),
  )
  .max(50);

function faultOf({ text, blocks }): string | null {
  if (!text) return "no_text";
  if (text.length > 4_000) return "msg_too_long";
  if (!blocksSchema.safeParse(blocks).success) return "invalid_blocks";
  // Not documented, but reported by Slack's users.
  return JSON.stringify(blocks).length > 13_000 ? "msg_blocks_too_long" : null;
}

export function signatureOf(secret: string, timestamp: number, body: string): string {
  return `v0=${createHmac("sha256", secret).update(`v0:${timestamp}:${body}`).digest("hex")}`;
}

/** A message as its reader sees it. */
function shown({ channel, ts, text, blocks }) {
  const paragraphs = blocks.flatMap((block) => (block.type === "rich_text" ? block.elements : []));
  return {
    channel,
    ts,
    blocks,
    notification: text,
    words: paragraphs.map(({ elements }) => elements.map((each) => each.text).join("")).join("\n"),
    links: paragraphs.flatMap(({ elements }) => elements.flatMap(({ url }) => url ?? [])),
    buttons: blocks.flatMap((block) => (block.type === "actions" ? block.elements.map(({ text }) => text.text) : [])),
  };
}
type Shown = ReturnType<typeof shown>;

type Reply = { status?: number; headers?: Record<string, string>; body: unknown };
type Forgery = { secret?: string; ageSeconds?: number; team?: string; responseUrl?: string };

const unique = (prefix: string) => prefix + randomBytes(5).toString("hex").toUpperCase();

/** One app in one workspace. */
class Workspace {
  readonly id = unique("T");
  readonly secrets = { bot_token: unique("xoxb-"), signing_secret: randomBytes(16).toString("hex") };
  readonly messages: Shown[] = [];
  /** Every call of the Web API that got as far as its method. */
  readonly calls: { method: string; channel?: string; at: number }[] = [];
  /** What the app did that Slack's documentation forbids. */
  readonly faults: string[] = [];
  /** Answers a call in Slack's place, unless it gives nothing. */
  interfere: (method: string) => Reply | undefined = () => undefined;
  manifest;
  #pausedUntil = 0;

  constructor(readonly responder: () => { url: string; told: string[] }) {}

  to(user: string): Shown[] {
    return this.messages.filter(({ channel }) => channel === `D${user}`);
  }

  answer(method: string, body): Reply {
    if (Date.now() < this.#pausedUntil) this.faults.push(`${method} was called before the end of Retry-After`);
    const reply = this.interfere(method) ?? this.#limit(method, body.channel) ?? { body: this.#call(method, body) };
    if (reply.status === 429) this.#pausedUntil = Date.now() + Number(reply.headers["retry-after"]) * 1000;
    return reply;
  }

  /** One message a second for each channel, and 50 updates a minute. */
  #limit(method: string, channel: string): Reply | undefined {
    const [most, ms] = { "chat.postMessage": [1, 1_000], "chat.update": [50, 60_000] }[method] ?? [100, 60_000];
    const isAlike = (call) => call.method === method && (method !== "chat.postMessage" || call.channel === channel);
    const recent = this.calls.filter((call) => isAlike(call) && call.at > Date.now() - ms);
    if (recent.length < most) return void this.calls.push({ method, channel, at: Date.now() });
    this.faults.push(`${method} was called too often`);
    const headers = { "retry-after": String(Math.ceil((recent[0].at + ms - Date.now()) / 1000)) };
    return { status: 429, headers, body: { ok: false, error: "ratelimited" } };
  }

  #call(method: string, body) {
    if (method === "auth.test") return { ok: true, team_id: this.id, team: "Example workspace" };
    const isPost = method === "chat.postMessage";
    const isDirect = body.channel?.startsWith(isPost ? "U" : "D");
    const error =
      isPost || method === "chat.update" ? (isDirect ? faultOf(body) : "channel_not_found") : "unknown_method";
    if (error) {
      this.faults.push(`${method}: ${error}`);
      return { ok: false, error };
    }
    if (isPost) {
      const place = { channel: `D${body.channel}`, ts: `1700000000.${String(this.calls.length).padStart(6, "0")}` };
      this.messages.push(shown({ ...body, ...place }));
      return { ok: true, ...place };
    }
    const at = this.messages.findIndex(({ channel, ts }) => channel === body.channel && ts === body.ts);
    if (at < 0) return { ok: false, error: "message_not_found" };
    this.messages[at] = shown(body);
    return { ok: true, channel: body.channel, ts: body.ts };
  }

  /** `told` collects what the app says to that person alone, with links in <>. `again` repeats the request. */
  async #send(to: string, formOf: (response_url: string) => Record<string, string>, forgery: Forgery) {
    const { url, told } = this.responder();
    const body = new URLSearchParams(formOf(forgery.responseUrl ?? url)).toString();
    const timestamp = Math.floor(Date.now() / 1000) - (forgery.ageSeconds ?? 0);
    const headers = {
      "content-type": "application/x-www-form-urlencoded",
      "x-slack-request-timestamp": String(timestamp),
      "x-slack-signature": signatureOf(forgery.secret ?? this.secrets.signing_secret, timestamp, body),
    };
    const again = async () => (await fetch(to, { method: "POST", headers, body })).status;
    return { status: await again(), told, again };
  }

  /** The user sends a line such as `/command words`. */
  type(user: string, line: string, forgery: Forgery = {}) {
    const [name, ...words] = line.split(" ");
    const { command, url } = this.manifest.features.slash_commands.find((each) => each.command === name);
    const who = { team_id: forgery.team ?? this.id, user_id: user, user_name: user.toLowerCase() };
    return this.#send(url, (response_url) => ({ ...who, command, text: words.join(" "), response_url }), forgery);
  }

  press(user: string, message: Shown, label: string, { comment, ...forgery }: Forgery & { comment?: string } = {}) {
    const { channel, ts, blocks } = message;
    const pressed = blocks.flatMap(({ elements = [] }) => elements).find(({ text }) => text?.text === label);
    const inputs = blocks
      .filter(({ type }) => type === "input")
      .map(({ block_id, element }) => [
        block_id,
        { [element.action_id]: { type: element.type, value: comment ?? null } },
      ]);
    const payload = {
      type: "block_actions",
      team: { id: forgery.team ?? this.id },
      user: { id: user },
      channel: { id: channel },
      message: { ts, blocks },
      state: { values: Object.fromEntries(inputs) },
      actions: [pressed],
    };
    const formOf = (response_url) => ({ payload: JSON.stringify({ ...payload, response_url }) });
    return this.#send(this.manifest.settings.interactivity.request_url, formOf, forgery);
  }
}

export async function startSlack() {
  const workspaces = new Map<string, Workspace>();
  const responses = new Map<string, string[]>();

  function answer(path: string, authorization: string | undefined, body): Reply {
    const told = responses.get(path);
    if (!told) {
      const workspace = workspaces.get(authorization);
      return workspace?.answer(path.replace("/api/", ""), body) ?? { body: { ok: false, error: "invalid_auth" } };
    }
    const isPrivate = body.response_type === "ephemeral" && body.replace_original === false;
    if (faultOf(body) || !isPrivate || told.length >= 5) return { status: 400, body: "invalid_payload" };
    const { words, links } = shown(body);
    told.push(links.reduce((line, link) => line.replace(link, `<${link}>`), words));
    return { body: { ok: true } };
  }

  const { url, close } = await listen(async (request, response) => {
    const given = JSON.parse(await readText(request));
    const { status = 200, headers, body } = answer(request.url, request.headers.authorization, given);
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  });

  return {
    apiUrl: `${url}/api`,
    close,
    /** Makes an app from a manifest, and installs it in a new workspace. */
    install(manifest): Workspace {
      const workspace = new Workspace(() => {
        const path = unique("/actions/");
        responses.set(path, []);
        return { url: url + path, told: responses.get(path) };
      });
      if (!/^\/[a-z0-9_-]{1,31}$/.test(manifest.features.slash_commands[0].command))
        throw new Error("invalid_manifest");
      if (!manifest.oauth_config.scopes.bot.includes("chat:write")) throw new Error("missing_scope");
      workspaces.set(`Bearer ${workspace.secrets.bot_token}`, Object.assign(workspace, { manifest }));
      return workspace;
    },
  };
}

export type Slack = Awaited<ReturnType<typeof startSlack>>;

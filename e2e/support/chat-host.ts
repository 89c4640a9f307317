import { getToolUiResourceUri } from "@modelcontextprotocol/ext-apps/app-bridge";
import type { Page } from "@playwright/test";
import { build } from "esbuild";
import { connectMcp } from "@/tests/support/mcp";

/** What the specification has a host enforce on a page that names no domain. */
const POLICY =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; connect-src 'none'";

/** The browser's half. As in a real host, the MCP client and its token are elsewhere. */
const HOST = `
  import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

  window.showCard = async ({ html, args, result }) => {
    const frame = document.body.appendChild(document.createElement("iframe"));
    frame.sandbox = "allow-scripts";
    frame.style = "border: 0; width: 100%; max-width: 720px";
    const capabilities = { openLinks: {}, serverTools: {}, serverResources: {} };
    const bridge = new AppBridge(null, { name: "tests", version: "1" }, capabilities, { hostContext: { theme: "light" } });
    bridge.oncalltool = (params) => window.relay("callTool", params);
    bridge.onreadresource = (params) => window.relay("readResource", params);
    bridge.onopenlink = (params) => window.openLink(params);
    bridge.onsizechange = ({ height }) => { frame.style.height = height + "px"; };
    bridge.oninitialized = () => bridge.sendToolInput({ arguments: args }).then(() => bridge.sendToolResult(result));
    window.addEventListener("theme", ({ detail: theme }) => bridge.setHostContext({ theme }));
    await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
    frame.srcdoc = html;
  };
`;

/** A chat that shows cards through the official MCP Apps bridge. */
export async function openChat(page: Page, agent: { url: string; token?: string }) {
  const client = await connectMcp(agent);
  const { tools } = await client.listTools();
  const [asked, opened]: string[][] = [[], []];
  await page.exposeFunction("relay", (method, params) => {
    asked.push(params.name ?? method);
    return client[method](params);
  });
  await page.exposeFunction("openLink", ({ url }) => ({ isError: opened.push(url) > 1 }));
  const { outputFiles } = await build({ stdin: { contents: HOST, resolveDir: "." }, bundle: true, write: false });
  await page.evaluate(outputFiles[0].text);

  return {
    /** What the cards asked of the gateway. */
    asked,
    /** The links that they asked for. The chat opens only the first. */
    opened,
    /** `meanwhile` comes between the answer and the card, as when a chat is opened again. */
    async call(name: string, args: object, meanwhile?: () => Promise<unknown>) {
      const uri = getToolUiResourceUri(tools.find((tool) => tool.name === name));
      const { text } = (await client.readResource({ uri })).contents[0];
      const html = text.replace("<title>", `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><title>`);
      const result = await client.callTool({ name, arguments: args });
      await meanwhile?.();
      const card = page.frameLocator(`iframe >> nth=${await page.locator("iframe").count()}`);
      await page.evaluate((shown) => window.showCard(shown), { html, args, result });
      return { card, plan: result.structuredContent.plan };
    },
    setTheme: (theme: "light" | "dark") =>
      page.evaluate((detail) => {
        document.documentElement.style.colorScheme = detail;
        window.dispatchEvent(new CustomEvent("theme", { detail }));
      }, theme),
    close: () => client.close(),
  };
}

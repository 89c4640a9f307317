// The page that an MCP Apps host shows for a proposal. It holds no credential: all that it learns, it asks of the host.
import "@/components/shell/without-eval";
import { App, applyDocumentTheme, type McpUiHostContext } from "@modelcontextprotocol/ext-apps";
import { createRoot } from "react-dom/client";
import { Notice } from "@/components/ui/notice";
import { VisibleText } from "@/components/ui/visible-text";

import { PlanCard } from "./plan-card";
import { answerIn } from "./read-plan";

const host = new App({ name: "Countersign", version: "1" });
const root = createRoot(document.querySelector("main") ?? document.body);

function followTheme({ theme }: McpUiHostContext = {}): void {
  if (theme) applyDocumentTheme(theme);
}

function showNotice(title: string, detail?: string): void {
  root.render(<Notice title={title}>{detail && <VisibleText text={detail} />}</Notice>);
}

host.addEventListener("hostcontextchanged", followTheme);
// A call that was cut short or failed may have stored its Plan all the same, so these do not say that there is none.
host.addEventListener("toolcancelled", () => showNotice("The call was cancelled before its answer came."));
host.addEventListener("toolresult", (result) => {
  const answer = answerIn(result);
  if ("plan" in answer) root.render(<PlanCard key={answer.plan.id} host={host} proposed={answer.plan} />);
  else showNotice("The proposal ended in an error.", answer.error.detail);
});
host.onteardown = () => {
  root.unmount();
  return {};
};

showNotice("Waiting for the proposal…");
await host.connect();
followTheme(host.getHostContext());

import { problemOfStatus } from "@/lib/connectors/http/problem";
import { errorWords } from "@/lib/connectors/shared/answer";
import type { ToolChange } from "@/lib/contract/pins";
import { quote } from "@/lib/platform/choices";
import { Problem } from "@/lib/platform/errors";
import type { Denial } from "./session";

const INTERNAL_ERROR = -32603;

export function sentence(lead: string, words: string): string {
  return `${lead}${words && `: ${words.replace(/\.$/, "")}`}.`;
}

/** What an answer without a result means for the caller. */
export function problemOfDenial(denial: Denial): Problem {
  switch (denial.kind) {
    case "input_required": {
      const fault = "The tool asked for more input, which the gateway never gives, since nobody has reviewed it.";
      return new Problem("app_rejected", fault);
    }
    case "error": {
      const said = sentence(`The App answered with error ${denial.code}`, errorWords(denial.words));
      return new Problem(denial.code === INTERNAL_ERROR ? "app_error" : "app_rejected", said);
    }
    case "rejection": {
      const { status, body } = denial.answer;
      const isPage = typeof body === "string" && body.trimStart().startsWith("<");
      // Here these are about the server's address or the session, and never about a record.
      if (status === 404 || status === 405 || status < 400) {
        const cure = "If that goes on, an owner must check that base_url is the MCP server's whole address.";
        return new Problem(
          "app_error",
          `The App answered ${status}${status < 400 ? ", a redirect, which the gateway never follows" : ""}. ${cure}`,
        );
      }
      return problemOfStatus(denial.answer, isPage ? "" : errorWords(body).replace(/\.$/, ""));
    }
  }
}

/** The server no longer offers a tool as it was reviewed. */
export class ToolPaused extends Problem {
  constructor({ name, kind, changed }: ToolChange) {
    const parts = changed.flatMap((part) => (part === "description" ? [] : [part.replace("_", " ")])).join(" and ");
    const fault = kind === "removed" ? "no longer lists it" : `has changed its ${parts} since it was reviewed`;
    const cure =
      "An owner must accept the change on the App's page. Once the agent is deployed with it, a new Run can use the new tools.";
    super(
      "unsupported_operation",
      `The tool ${quote(name)} is paused, and was not called: the server ${fault}. ${cure}`,
    );
  }
}

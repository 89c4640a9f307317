import type { LanguageModel } from "ai";
import { MockLanguageModelV3 } from "ai/test";

type Reply = Awaited<ReturnType<MockLanguageModelV3["doGenerate"]>>;

const usage = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};

export function calling(toolName: string, input: object): Reply {
  const call = { type: "tool-call", toolCallId: crypto.randomUUID(), toolName, input: JSON.stringify(input) } as const;
  return { content: [call], finishReason: { unified: "tool-calls", raw: undefined }, usage, warnings: [] };
}

export function saying(text: string): Reply {
  return { content: [{ type: "text", text }], finishReason: { unified: "stop", raw: undefined }, usage, warnings: [] };
}

/** Stands in for a model, so that the example needs no key: it finds a note on the topic, and comments on it. */
export function scriptedModel(topic: string): LanguageModel {
  return new MockLanguageModelV3({
    async doGenerate({ prompt }) {
      const parts = prompt.flatMap((message) => (message.role === "tool" ? message.content : []));
      const outputs = parts.flatMap((part) => (part.type === "tool-result" ? [part.output] : []));
      const failure = outputs.find(({ type }) => type !== "json");
      if (failure) return saying(`That did not work: ${JSON.stringify(failure)}`);
      const values = outputs.map((output) => ("value" in output ? output.value : null));
      const [notes, comment] = values as [{ id: string; title: string }[]?, { review_url?: string }?];
      if (!notes) return calling("find_notes", { topic });
      const [note] = notes;
      if (!note) return saying(`I found no note on "${topic}".`);
      if (!comment) return calling("notes_comment_create", { note: note.id, body: "The customer asks for an update." });
      const state = comment.review_url ? `waits for approval at ${comment.review_url}` : "has been added";
      return saying(`I found note ${note.id}, "${note.title}". My comment to the team ${state}`);
    },
  });
}

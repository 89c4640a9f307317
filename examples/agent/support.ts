import { generateText, type LanguageModel, stepCountIs } from "ai";
import { type ConnectOptions, connect } from "countersign/sdk";
import { aiTools } from "countersign/sdk/ai";
import type { Operations } from "./operations";
import { tools } from "./tools";

const INSTRUCTIONS =
  "You answer a customer's questions about their meeting notes. To pass a request on to the team, comment on the note.";

/** Nothing here names a customer: the token decides whose notes the binding leads to. */
export async function answer(model: LanguageModel, caller: ConnectOptions, question: string): Promise<string> {
  const ctx = await connect<Operations>(caller);
  const { text } = await generateText({
    model,
    system: INSTRUCTIONS,
    prompt: question,
    tools: await aiTools(ctx, tools),
    stopWhen: stepCountIs(6),
  });
  return text;
}

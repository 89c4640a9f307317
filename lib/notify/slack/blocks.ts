import { visible } from "@/lib/platform/words";

// The little of Block Kit that messages use. Slack parses nothing in the text of a rich text block. Its markup type,
// `mrkdwn`, is left out on purpose, so that no text can become a link, a mention or formatting.

type Style = { bold?: true; italic?: true; code?: true };
export type Span = { type: "text"; text: string; style?: Style } | { type: "link"; url: string; text: string };
export type Paragraph = { type: "rich_text_section" | "rich_text_quote"; elements: Span[] };

type Label = { type: "plain_text"; text: string };
type Button = { type: "button"; action_id: string; text: Label; value: string; style: "primary" | "danger" };
type TextInput = { type: "plain_text_input"; action_id: string; max_length: number };

export type Block =
  | { type: "rich_text"; elements: Paragraph[] }
  | { type: "input"; block_id: string; optional: true; label: Label; element: TextInput }
  | { type: "actions"; elements: Button[] };

/** `text` is what a notification shows. Slack does parse it, so it holds only the gateway's own words. */
export type Message = { text: string; blocks: Block[] };

export const MOST_BLOCKS = 50;
/** Slack documents no limit for all blocks together, but is reported to refuse about 13,000 characters. */
export const MOST_BYTES = 12_000;

const SIGNS: Readonly<Record<string, string>> = { "\n": "↵", "\r\n": "↵", "\t": "⇥" };

/** Text stays on its line, so that it cannot pass for another part of the message. */
export function span(text: string, style?: Style): Span {
  return { type: "text", text: visible(text).replace(/\r?\n|\t/g, (blank) => SIGNS[blank] ?? ""), style };
}

/** The gateway's own words among values, set apart so that no value can pass for them. */
export function aside(text: string): Span {
  return span(text, { italic: true });
}

export function cut(text: string, longest: number): string {
  const letters = [...text.slice(0, 2 * longest + 2)];
  return letters.length > longest ? `${letters.slice(0, longest).join("")}…` : text;
}

export function paragraph(lines: readonly Span[][], type: Paragraph["type"] = "rich_text_section"): Paragraph {
  const spans = lines.flatMap((line, at): Span[] => (at > 0 ? [{ type: "text", text: "\n" }, ...line] : line));
  return { type, elements: spans.filter(({ text }) => text !== "") };
}

/** Slack refuses what is empty. */
export function richText(...paragraphs: Paragraph[]): Block[] {
  const elements = paragraphs.filter((each) => each.elements.length > 0);
  return elements.length > 0 ? [{ type: "rich_text", elements }] : [];
}

export function fits(blocks: readonly Block[]): boolean {
  return blocks.length <= MOST_BLOCKS && Buffer.byteLength(JSON.stringify(blocks)) <= MOST_BYTES;
}

export function escapeForSlack(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

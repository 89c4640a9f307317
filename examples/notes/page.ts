import { type Answer, Refusal, sameSecret } from "./http";
import type { Note } from "./store";

/** The page at a note's `web_url`. The App has no sign-in, so a private note opens only with its share secret. */
export function notePage(note: Note | undefined, secret: string): Answer {
  if (!note || (note.private && !sameSecret(secret, note.share_secret))) {
    throw new Refusal(404, "There is no such note.");
  }
  const body = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${escapeHtml(note.title)}</title>
<style>body { max-width: 42rem; margin: 3rem auto; padding: 0 1rem; font: 1rem/1.6 system-ui }</style>
<h1>${escapeHtml(note.title)}</h1>
<p>${escapeHtml(`${note.held_on} · ${note.status} · by ${note.author}`)}</p>
<p>Attendees: ${escapeHtml(note.attendees.map(({ name }) => name).join(", ") || "none")}</p>
<p>Tags: ${escapeHtml(note.tags.join(", ") || "none")}</p>
<hr>
<p style="white-space: pre-wrap">${escapeHtml(note.body)}</p>
</html>`;
  return { status: 200, headers: { "content-type": "text/html; charset=utf-8" }, body };
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

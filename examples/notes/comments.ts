import { z } from "zod";
import { type Answer, type Call, pageOf, Refusal, type Routes, validate } from "./http";
import { findNote, isVisible } from "./notes";
import { newComment } from "./schemas";
import type { Comment } from "./store";

export const commentRoutes: Routes = {
  "GET /notes/{id}/comments": listOfNote,
  "POST /notes/{id}/comments": createComment,
  "GET /comments": listAll,
  "GET /comments/{id}": showComment,
};

/** `client_ref` is only stored. A client that lost the answer looks for it; sending it again makes a second comment. */
const commentWithRef = newComment.extend({ client_ref: z.string().min(1).max(200).optional() });

function listOfNote(call: Call): Answer {
  const note = findNote(call);
  const comments = visibleComments(call).filter((comment) => comment.note_id === note.id);
  return pageOf(comments, call.query);
}

function createComment(call: Call): Answer {
  const note = findNote(call);
  const { body, client_ref = null } = validate(commentWithRef, call.body);
  const comment = call.store.addComment({ note_id: note.id, body, author: call.user, client_ref });
  return { status: 201, body: { data: comment } };
}

function listAll(call: Call): Answer {
  const ref = call.query.client_ref;
  const comments = visibleComments(call).filter((comment) => ref === undefined || comment.client_ref === ref);
  return pageOf(comments, call.query);
}

function showComment(call: Call): Answer {
  const comment = visibleComments(call).find(({ id }) => id === call.id);
  if (!comment) throw new Refusal(404, "There is no such comment.");
  return { status: 200, body: { data: comment } };
}

function visibleComments(call: Call): Comment[] {
  const { comments, notes } = call.store;
  return [...comments.values()].filter((comment) => isVisible(call, notes.get(comment.note_id)));
}

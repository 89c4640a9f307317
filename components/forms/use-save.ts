import type { UseMutationResult } from "@tanstack/react-query";
import { useState } from "react";
import { ApiError } from "@/components/api/client";
import { tenantPath } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { useRefresh } from "@/components/api/use-api";
import type { NamedSection, Section } from "@/lib/apply/schema";
import { Conflict } from "./conflict";
import { merge, uncombinedIn } from "./merge";
import { applyDocument, useApplying } from "./use-apply";
import { type Drafting, drafting } from "./use-draft";

/** An entry, or a section that is replaced as a whole, as a page read it. The version of what is absent is null. */
export type Read = { version: string | null };

/** Takes an entry, or all of a section that is replaced as a whole. */
export type Save = UseMutationResult<unknown, Error, object | boolean>;

type Options<Shown> = {
  /** Other sections to apply with it. */
  alongside?: object;
  /** Those of the dry run that is on the screen. If they differ by now, the save fails with the API's `conflict`. */
  consequences?: string;
  /** For a form about one entry of a list. Once that has gone, the form keeps its old version, so it never saves. */
  hasEntry?: (newer: NonNullable<Shown>) => boolean;
};

/** The key under which a form shows that a new entry's name is taken. */
export const NAME_KEYS: Record<NamedSection, string> = {
  apps: "key",
  customers: "key",
  connections: "name",
  roles: "name",
  members: "email",
  policies: "name",
  agents: "name",
  assignments: "key",
};

const WHOLE_NAMES: Partial<Record<Section, string>> = {
  rules: "the rules",
  retention: "the retention",
  notifications: "the notifications",
  single_sign_on: "the providers",
  slack: "the Slack app",
};

function isNamed(section: Section): section is NamedSection {
  return section in NAME_KEYS;
}

function documentOf(section: Section, value: object | boolean, version: string | null): object {
  return isNamed(section)
    ? { [section]: [{ ...(value as object), version }] }
    : { [section]: value, versions: { [section]: version } };
}

function taken(section: NamedSection): ApiError {
  const message = "This exists already. Choose another, or edit that one.";
  const issues = [{ path: `/${section}/0/${NAME_KEYS[section]}`, message }];
  return new ApiError({ status: 409, code: "conflict", detail: message, issues });
}

/**
 * Saves over `read`, or adds an entry where that is undefined. If someone else came first, it fails with a Conflict,
 * and `onNewer` is given what is stored now. That gives the lists which it could not combine.
 */
export function useSaveOver<Shown extends Read | undefined>(
  section: Section,
  read: Shown,
  done: string,
  onNewer: (newer: Shown) => string[],
  { alongside, consequences, hasEntry }: Options<Shown> = {},
): Save {
  const { api, slug } = useTenant();
  const refresh = useRefresh();
  return useApplying(async (value: object | boolean) => {
    try {
      const document = { ...alongside, ...documentOf(section, value, read?.version ?? null) };
      return await applyDocument(api, document, consequences);
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "conflict")) throw error;
      void refresh(`${tenantPath(slug)}/`);
      if (!read) throw isNamed(section) ? taken(section) : error;
      const [now] = Object.values(error.current) as (Read | null)[];
      if (now === undefined) throw error;
      const what = isNamed(section) ? "this" : (WHOLE_NAMES[section] ?? "these settings");
      if (!now) throw new Conflict(`removed ${what}`, read, null);
      const newer = { ...read, ...now };
      if (hasEntry?.(newer) === false) throw new Conflict("removed or replaced this", read, now);
      throw new Conflict(`changed ${what}`, read, now, onNewer(newer));
    }
  }, done);
}

/** For a dialog with nothing to edit. `read` is what it opened on, until a conflict has shown what is newer. */
export function useSave<Shown extends Read | undefined>(
  section: Section,
  opened: Shown,
  done: string,
  options?: Options<Shown>,
): { read: Shown; save: Save } {
  const [read, setRead] = useState(opened);
  function onNewer(newer: Shown): string[] {
    setRead(newer);
    return [];
  }
  return { read, save: useSaveOver(section, read, done, onNewer, options) };
}

/**
 * A form that edits the configuration. After a conflict, its draft holds the other person's changes as well as what
 * was typed, so saving again undoes nothing that is not on the screen. What it saves must come from `draft` and `read`.
 */
export function useEditing<Shown extends Read | undefined, Draft extends object>(
  section: Section,
  opened: Shown,
  draftOf: (read: Shown) => Draft,
  done: (draft: Draft) => string,
  options?: Options<Shown>,
): Drafting<Draft> & { read: Shown; save: Save } {
  const [read, setRead] = useState(opened);
  const [draft, setDraft] = useState(() => draftOf(opened));
  function onNewer(newer: Shown): string[] {
    setDraft((typed) => merge(draftOf(read), typed, draftOf(newer)));
    setRead(newer);
    return uncombinedIn(draftOf(read), draft, draftOf(newer));
  }
  const save = useSaveOver(section, read, done(draft), onNewer, options);
  return { ...drafting(draft, setDraft), read, save };
}

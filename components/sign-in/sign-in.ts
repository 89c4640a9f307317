import { signIn as startSession } from "next-auth/react";

export type Credentials = { email: string; password: string };

/** Signs in and loads `path`, or throws a sentence to show. */
export async function signIn(credentials: Credentials, path: string): Promise<void> {
  // next-auth would redirect to the public address, which need not be the one in this browser.
  const outcome = await startSession("credentials", { ...credentials, redirect: false }).catch(() => undefined);
  if (outcome?.error) throw new Error(outcome.error);
  if (!outcome?.ok) throw new Error("The server did not answer. Check your connection and try again.");
  location.replace(path);
}

import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { isSignedIn } from "@/app/api/auth/is-signed-in";
import { withQuery } from "@/components/api/client";
import { ConsentPage } from "@/components/consent/consent-page";

export const metadata: Metadata = { title: "Connect a client" };

type Props = { searchParams: Promise<Record<string, string | string[]>> };

export default async function AuthorizePage({ searchParams }: Props): Promise<ReactNode> {
  const request = Object.fromEntries(Object.entries(await searchParams).map(([name, value]) => [name, String(value)]));
  if (!(await isSignedIn())) redirect(withQuery("/sign-in", { next: withQuery("/authorize", request) }));
  return <ConsentPage query={request} />;
}

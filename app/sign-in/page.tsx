import type { Metadata } from "next";
import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { ProviderButtons } from "@/components/sign-in/provider-buttons";
import { SignInForm } from "@/components/sign-in/sign-in-form";
import { Notice } from "@/components/ui/notice";
import { StandalonePage } from "@/components/ui/standalone-page";
import { localPath } from "@/lib/access/local-path";
import { consoleBridge } from "@/lib/platform/console-bridge";
import { cookieName } from "@/lib/platform/cookies";

export const metadata: Metadata = { title: "Sign in" };

type Props = { searchParams: Promise<Record<string, string | string[] | undefined>> };

export default async function SignInPage({ searchParams }: Props): Promise<ReactNode> {
  const query = await searchParams;
  const bridge = consoleBridge();
  if (!(await bridge.isSetUp())) redirect("/setup");
  const next = localPath(query.next);
  const tenant = query.tenant?.toString() ?? /^\/t\/([^/?]+)/.exec(next)?.[1];
  const refusal = query.refused && (await cookies()).get(cookieName(bridge.publicUrl, "refusal"))?.value;
  return (
    <StandalonePage title="Sign in" description="Review what your agents propose.">
      {refusal && (
        <Notice tone="danger" role="alert">
          {refusal}
        </Notice>
      )}
      <SignInForm next={next} />
      <ProviderButtons tenant={tenant} next={next} />
    </StandalonePage>
  );
}

import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { StandalonePage } from "@/components/shell/standalone-page";
import { SignInForm } from "@/components/sign-in/sign-in-form";
import { localPath } from "@/lib/access/local-path";
import { consoleBridge } from "@/lib/platform/console-bridge";

export const metadata: Metadata = { title: "Sign in" };

type Props = { searchParams: Promise<{ next?: string | string[] }> };

export default async function SignInPage({ searchParams }: Props): Promise<ReactNode> {
  const { next } = await searchParams;
  if (!(await consoleBridge().isSetUp())) redirect("/setup");
  return (
    <StandalonePage title="Sign in" description="Review what your agents propose.">
      <SignInForm next={localPath(next)} />
    </StandalonePage>
  );
}

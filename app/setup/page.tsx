import type { Metadata } from "next";
import { connection } from "next/server";
import type { ReactNode } from "react";
import { SetupForm } from "@/components/sign-in/setup-form";
import { ButtonLink } from "@/components/ui/button";
import { StandalonePage } from "@/components/ui/standalone-page";
import { consoleBridge } from "@/lib/platform/console-bridge";

export const metadata: Metadata = { title: "Set up" };

export default async function SetupPage(): Promise<ReactNode> {
  await connection();
  if (!(await consoleBridge().isSetUp())) return <SetupForm />;
  return (
    <StandalonePage title="Already set up" description="Set-up works once. Sign in, or ask an owner for an invitation.">
      <ButtonLink href="/sign-in">Go to sign-in</ButtonLink>
    </StandalonePage>
  );
}

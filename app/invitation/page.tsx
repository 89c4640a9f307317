import type { Metadata } from "next";
import type { ReactNode } from "react";
import { InvitationForm } from "@/components/sign-in/invitation-form";

export const metadata: Metadata = { title: "Invitation" };

export default function InvitationPage(): ReactNode {
  return <InvitationForm />;
}

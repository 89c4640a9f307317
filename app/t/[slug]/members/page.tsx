import type { Metadata } from "next";
import type { ReactNode } from "react";
import { MembersPage } from "@/components/members/members-page";

export const metadata: Metadata = { title: "Members" };

export default function Page(): ReactNode {
  return <MembersPage />;
}

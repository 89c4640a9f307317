import type { Metadata } from "next";
import type { ReactNode } from "react";
import { PlaygroundPage } from "@/components/playground/playground-page";

export const metadata: Metadata = { title: "Playground" };

export default function Page(): ReactNode {
  return <PlaygroundPage />;
}

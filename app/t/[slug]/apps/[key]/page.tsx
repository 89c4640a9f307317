import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AppPage } from "@/components/catalog/app-page";

export const metadata: Metadata = { title: "App" };

export default async function Page({ params }: { params: Promise<{ key: string }> }): Promise<ReactNode> {
  const { key } = await params;
  return <AppPage key={key} appKey={key} />;
}

import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CatalogPage } from "@/components/catalog/catalog-page";

export const metadata: Metadata = { title: "Catalog" };

export default function Page(): ReactNode {
  return <CatalogPage />;
}

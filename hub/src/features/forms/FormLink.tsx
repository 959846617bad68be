import type { ReactNode } from "react";
import { CopyField } from "../../ui/CopyField";

export function FormLink({ url }: { url: string }): ReactNode {
  return <CopyField label="Link to the form" value={url} />;
}

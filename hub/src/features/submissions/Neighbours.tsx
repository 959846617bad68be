import { Button } from "@mantine/core";
import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  /** The responses on the grid's page. */
  ids: string[];
  id: string;
  onGo: (id: string) => void;
}

export function Neighbours({ ids, id, onGo }: Props): ReactNode {
  const place = ids.indexOf(id);
  if (place < 0 || ids.length < 2) return null;
  const stepTo = (target: string | undefined) => ({
    variant: "default",
    size: "xs",
    disabled: !target,
    onClick: () => target && onGo(target),
  });
  return (
    <Button.Group>
      <Button leftSection={<ChevronLeft size={14} />} {...stepTo(ids[place - 1])}>
        Previous
      </Button>
      <Button rightSection={<ChevronRight size={14} />} {...stepTo(ids[place + 1])}>
        Next
      </Button>
    </Button.Group>
  );
}

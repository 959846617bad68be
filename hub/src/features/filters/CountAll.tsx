import { Checkbox } from "@mantine/core";
import type { ReactNode } from "react";
import { canCountMore, UNFILTERED, type Address, type ChangeAddress } from "./address";

/** Asks a summary and an export for the responses that they leave out by default. */
export function CountAll({
  address,
  onChange,
}: {
  address: Address;
  onChange: ChangeAddress;
}): ReactNode {
  if (!canCountMore(address)) return null;
  return (
    <Checkbox
      mt="xs"
      className="screen-only"
      label="Include responses that weren't completed"
      checked={address.counts === "all"}
      onChange={({ currentTarget }) =>
        onChange({ counts: currentTarget.checked ? "all" : UNFILTERED.counts })
      }
    />
  );
}

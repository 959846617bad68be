import { Button, Group, Stack } from "@mantine/core";
import { correction, generate } from "lean-qr";
import { toSvgDataURL } from "lean-qr/extras/svg";
import { useMemo, type ReactNode } from "react";

export function QrCode({ url, name }: { url: string; name: string }): ReactNode {
  const files = useMemo(() => {
    const code = generate(url, { minCorrectionLevel: correction.M });
    // Without a white ground it can't be scanned off a dark one.
    return {
      svg: toSvgDataURL(code, { on: "black", off: "white", scale: 8 }),
      png: code.toDataURL({ on: [0, 0, 0], off: [255, 255, 255], scale: 24 }),
    };
  }, [url]);
  return (
    <Group>
      <img src={files.svg} alt="QR code of the link" width={148} height={148} />
      <Stack gap="xs">
        {Object.entries(files).map(([format, href]) => (
          <Button
            key={format}
            component="a"
            href={href}
            download={`${name}.${format}`}
            variant="default"
            size="xs"
          >
            Download {format.toUpperCase()}
          </Button>
        ))}
      </Stack>
    </Group>
  );
}

import { ActionIcon, CloseButton, FileButton, Group, Image, Input, TextInput } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { Upload } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { isUploaded, PICTURE_TYPES, uploadPicture } from "./pictures";

interface Props {
  label: string;
  /** Where the label is for screen readers only. */
  isCompact?: boolean;
  /** The path of an uploaded picture, or any address. */
  link: string;
  error?: ReactNode;
  disabled?: boolean;
  onChange: (link: string) => void;
}

/** Takes a picture from a file, or by its address. */
export function PictureInput(props: Props): ReactNode {
  const { label, isCompact, link, error, disabled, onChange } = props;
  const [isUploading, setUploading] = useState(false);
  const [problem, setProblem] = useState<string>();
  const forgetFile = useRef<() => void>(null);
  // An `onChange` from before the upload would undo whatever was edited during it.
  const latest = useRef<Props["onChange"]>(undefined);
  useEffect(() => {
    latest.current = onChange;
    return () => (latest.current = undefined);
  });
  const upload = async (file: File): Promise<void> => {
    setUploading(true);
    setProblem(undefined);
    try {
      const path = await uploadPicture(file);
      if (latest.current) latest.current(path);
      else notifications.show({ message: `You left before ${file.name} was in. Add it again.` });
    } catch (failure) {
      setProblem((failure as Error).message);
    } finally {
      setUploading(false);
      forgetFile.current?.();
    }
  };

  return (
    <div role="group" aria-label={label}>
      {!isCompact && <Input.Label component="div">{label}</Input.Label>}
      <Group gap={6} wrap="nowrap">
        {isUploaded(link) ? (
          <Group gap={6} wrap="nowrap" flex={1} miw={0}>
            <Image src={link} alt={label} h={36} w="auto" maw="75%" fit="contain" radius="xs" />
            <CloseButton
              aria-label="Remove the picture"
              disabled={disabled}
              onClick={() => onChange("")}
            />
          </Group>
        ) : (
          <TextInput
            aria-label={`${label}, as an address`}
            placeholder="https://… or upload"
            flex={1}
            miw={0}
            disabled={disabled}
            value={link}
            onChange={({ currentTarget }) => onChange(currentTarget.value)}
          />
        )}
        <FileButton
          accept={PICTURE_TYPES}
          resetRef={forgetFile}
          onChange={(file) => file && void upload(file)}
        >
          {(button) => (
            <ActionIcon
              {...button}
              variant="default"
              size="input-sm"
              aria-label="Upload a picture"
              title="Upload a picture"
              disabled={disabled}
              loading={isUploading}
            >
              <Upload size={16} />
            </ActionIcon>
          )}
        </FileButton>
      </Group>
      {(problem ?? error) && (
        <Input.Error role="alert" mt={4}>
          {problem ?? error}
        </Input.Error>
      )}
    </div>
  );
}

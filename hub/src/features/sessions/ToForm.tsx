import { useEffect, type ReactNode } from "react";
import { useParams } from "react-router";
import { isTest } from "../../respond/mode";
import { Loading } from "../../ui/Loaded";

/** Takes someone who has signed in back to the form that asked them to. */
export function ToForm(): ReactNode {
  const { code = "" } = useParams();
  useEffect(() => {
    const path = `f/${encodeURIComponent(code)}${isTest ? "?test" : ""}`;
    location.replace(new URL(path, document.baseURI));
  }, [code]);
  return <Loading />;
}

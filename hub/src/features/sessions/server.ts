import { ServerDocument, type ServerQuery } from "@formgate/client";
import { useRouteLoaderData } from "react-router";
import { client } from "../../page";

export const ROOT_ROUTE = "root";

type Server = ServerQuery["server"] & Pick<ServerQuery, "setupRequired">;

/** Restores the session too, so that no screen shows before it is known. */
export async function loadServer(): Promise<Server> {
  const [{ server, setupRequired }] = await Promise.all([
    client.request(ServerDocument, {}),
    client.session.refresh(),
  ]);
  return { ...server, setupRequired };
}

export function useServer(): Server {
  return useRouteLoaderData(ROOT_ROUTE) as Server;
}

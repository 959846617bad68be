"""POST /images takes an author's picture as its body, and GET /images/… shows it to anyone."""

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse

from formgate.domain.images import image_names_in
from formgate.server.faults import failure_response
from formgate.server.origins import authorization_of, bearer_token, origin_of
from formgate.server.rates import Rates
from formgate.services import Services

_HEADERS = {
    # Its name is a digest of its bytes.
    "cache-control": "public, max-age=31536000, immutable",
    # An SVG that is opened by itself is a document, and mustn't run scripts on the Hub's origin.
    "content-security-policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; "
    "img-src data:; font-src data:",
}


class ImageRoutes:
    def __init__(self, services: Services, rates: Rates) -> None:
        self._services = services
        self._rates = rates

    async def post(self, request: Request) -> Response:
        try:
            token = bearer_token(authorization_of(request))
            caller = await self._services.access.callers.identify(token, origin_of(request))
            await self._rates.admit(caller, None)
            image = await self._services.images.upload(caller, request.stream())
        except ClientDisconnect:
            return Response(status_code=400)
        except Exception as error:  # noqa: BLE001 - it logs what isn't expected
            return failure_response(error)
        reply = {"path": image.path, "type": image.media_type, "size": image.size}
        return JSONResponse(reply, 201, {"cache-control": "no-store"})

    async def get(self, request: Request) -> Response:
        name = request.path_params["name"]
        is_name = image_names_in(f"images/{name}") == [name]
        if not (is_name and (found := await self._services.images.read(name))):
            return PlainTextResponse("There is no such picture.", 404)
        image, stored = found
        headers = _HEADERS | {"content-length": str(stored.size)}
        return StreamingResponse(stored.chunks, headers=headers, media_type=image.media_type)

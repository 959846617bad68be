from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse

from formgate.server.origins import origin_of
from formgate.services.jobs import JobService


async def download(jobs: JobService, request: Request) -> Response:
    found = await jobs.download(request.path_params["token"], origin_of(request))
    if found is None:
        return PlainTextResponse("This download link has expired or is not valid.", 404)
    file, stored = found
    plain_name = file.name.encode("ascii", "replace").decode().replace("?", "_")
    headers = {
        "content-disposition": (
            f"attachment; filename=\"{plain_name}\"; filename*=UTF-8''{quote(file.name)}"
        ),
        "content-length": str(stored.size),
        "x-content-type-options": "nosniff",
        "cache-control": "no-store",
    }
    return StreamingResponse(stored.chunks, headers=headers, media_type=file.media_type)

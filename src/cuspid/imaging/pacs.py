"""Taking studies from a PACS over DICOMweb, and storing results there."""

import io
import json
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pydicom
import requests
from defusedxml import ElementTree
from dicomweb_client import DICOMwebClient

from cuspid.errors import CuspidError
from cuspid.files import replacing
from cuspid.imaging.dicom import holds_image

TIMEOUT_SECONDS = (10, 300)
"""To connect, and between two parts of a reply."""

_UID = re.compile(r"[0-9]{1,64}(\.[0-9]{1,64}){1,32}")
_TAGS = {
    "StudyInstanceUID": "0020000D",
    "AccessionNumber": "00080050",
    "SOPInstanceUID": "00080018",
}
_STORED, _FAILED, _INSTANCE, _REASON = "00081199", "00081198", "00081155", "00081197"
_DUPLICATE = 0x0111
_FAILURE_REASONS = (
    (0x0110, 0x0110, "it failed while processing it"),
    (_DUPLICATE, _DUPLICATE, "it holds an object with that UID already"),
    (0x0122, 0x0122, "it does not accept this kind of object"),
    (0x0124, 0x0124, "this account may not store"),
    (0xA700, 0xA7FF, "it is out of space or other resources"),
    (0xA900, 0xA9FF, "the object does not match its kind or its study"),
    (0xC122, 0xC122, "it does not accept the object's encoding"),
    (0xC000, 0xCFFF, "it cannot understand the object"),
)
"""The first and last code of each FailureReason (PS3.18, Store transaction)."""


class Pacs:
    def __init__(self, url: str) -> None:
        self.host = _host_of(url)
        session = requests.Session()
        session.max_redirects = 0  # results must not go to a host that the user did not name
        # The client hides a reply's status, and drops receipts whose type names a charset.
        self._reply = requests.Response()
        session.hooks["response"].append(self._keep_reply)
        token, user = (os.environ.get(f"CUSPID_PACS_{key}", "") for key in ("TOKEN", "USER"))
        if token := token.strip():
            if not (token.isascii() and token.isprintable()):
                raise CuspidError("CUSPID_PACS_TOKEN holds characters that a token cannot have.")
            session.headers["Authorization"] = f"Bearer {token}"
        elif user:
            password = os.environ.get("CUSPID_PACS_PASSWORD", "")
            session.auth = requests.auth.HTTPBasicAuth(user.encode(), password.encode())
        self._client: Any = DICOMwebClient(
            url.rstrip("/"),
            session,
            chunk_size=2**31,  # some servers refuse a chunked request
            permissive_uid=True,
            timeout=TIMEOUT_SECONDS,
        )
        self._client.set_http_retry_params(max_attempts=3, wait_exponential_multiplier=500)

    def _keep_reply(self, reply: requests.Response, **_: object) -> None:
        self._reply = reply

    def find(self, study: str) -> str:
        """The UID of the one study that has this UID or accession number."""
        study, found = study.strip(), set()
        if not re.fullmatch(r"[^*?\\,\x00-\x1f]{1,64}", study):
            raise CuspidError("--study takes one study's UID or accession number, in full.")
        keywords = ["AccessionNumber"]
        if _UID.fullmatch(study):
            keywords.append("StudyInstanceUID")
        with self._speaking():
            for keyword in keywords:
                # Servers match loosely, or pass over a filter that they do not know.
                rows = self._client.search_for_studies(search_filters={keyword: study}, limit=100)
                found |= {
                    _value(r, "StudyInstanceUID") for r in rows if _value(r, keyword) == study
                }
        if len(found) != 1:
            raise CuspidError(
                f"{len(found)} studies at {self.host} have the number {study}. Give a study's UID."
                if found
                else f"No study at {self.host} has the UID or accession number {study}."
            )
        return _checked(found.pop())

    def fetch(self, study_uid: str, folder: Path) -> list[Path]:
        """Save a study's images, as they are stored there."""
        paths = []
        for dataset in self._instances(study_uid):
            paths.append(folder / f"{_checked(dataset.get('SOPInstanceUID'))}.dcm")
            with replacing(paths[-1]) as scratch, warnings.catch_warnings(action="ignore"):
                dataset.save_as(scratch)
        if not paths:
            raise CuspidError(f"The study {study_uid} holds no image.")
        return sorted(paths)

    def _instances(self, study_uid: str) -> Iterator[pydicom.Dataset]:
        with self._speaking():
            as_stored = (("application/dicom", "*"),)
            instances = self._client.iter_study(study_uid, as_stored)
            if self._reply.status_code == 206:
                raise CuspidError(
                    f"{self.host} can send only part of the study {study_uid} (status 206), so "
                    "it was not read. Try again, or export the images from the PACS."
                )
            yield from filter(holds_image, instances)

    def store(self, files: Iterable[bytes]) -> None:
        """Store objects. Their UIDs follow their content, so one that is there already counts."""
        with self._speaking():
            for content in files:
                self._store(pydicom.dcmread(io.BytesIO(content)))

    def _store(self, dataset: pydicom.Dataset) -> None:
        refusal = None
        try:
            self._client.store_instances([dataset])
        except requests.HTTPError as error:
            refusal = error
        except (AttributeError, KeyError, SyntaxError, ValueError):
            pass  # the client's own reading of the receipt
        receipt = _receipt(self._reply.content)
        failed = receipt.get(_FAILED)
        if refusal and not failed and self._reply.status_code != 409:
            raise refusal
        if not (refusal or failed):
            if any(
                own.get(_INSTANCE) == dataset.SOPInstanceUID for own in receipt.get(_STORED, ())
            ):
                return
            raise CuspidError(f"{self.host} did not confirm a result: no receipt lists it.")
        code = failed[0].get(_REASON, "") if failed else ""
        if code == str(_DUPLICATE) or self._holds(dataset):
            return
        raise CuspidError(f"{self.host} refused a result{_in_words(code)}.")

    def _holds(self, dataset: pydicom.Dataset) -> bool:
        """Servers refuse a duplicate with many different codes, so ask whether it is there."""
        instance = dataset.SOPInstanceUID
        with suppress(CuspidError), self._speaking():
            rows = self._client.search_for_instances(search_filters={"SOPInstanceUID": instance})
            return any(_value(row, "SOPInstanceUID") == instance for row in rows)
        return False

    @contextmanager
    def _speaking(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        except CuspidError:
            raise
        except requests.TooManyRedirects:
            raise CuspidError(f"{self.host} redirects. Give --pacs the final address.") from None
        except requests.exceptions.SSLError:
            raise CuspidError(
                f"The certificate of {self.host} is not trusted. Name your clinic's own "
                "authority in REQUESTS_CA_BUNDLE."
            ) from None
        except (requests.ConnectionError, requests.Timeout):
            raise CuspidError(f"Cannot reach {self.host}. Is --pacs right?") from None
        except Exception as error:  # the client, its retries and pydicom raise many types
            if (self._reply.status_code or 0) >= 400:
                raise self._refusal(self._reply.status_code) from None
            cause = " ".join(str(error).split())[:200].rstrip(".")
            raise CuspidError(f"{self.host} sent no usable DICOMweb reply: {cause}.") from None

    def _refusal(self, status: int) -> CuspidError:
        advice = ""
        if status in (401, 403):
            advice = "Check CUSPID_PACS_USER and CUSPID_PACS_PASSWORD, or CUSPID_PACS_TOKEN."
        elif status == 404:
            advice = "Check that --pacs is the DICOMweb root, which in Orthanc ends in /dicom-web."
        elif status in (408, 429, 502, 503, 504):
            advice = "It is busy or unavailable. Try again later."
        return CuspidError(f"{self.host} answered {status}. {advice}".strip())


def _receipt(content: bytes) -> dict[str, list[dict[str, str]]]:
    """The stored and the failed objects of a JSON or XML receipt, each as its values by tag."""
    with suppress(AttributeError, IndexError, TypeError, ValueError):
        root = json.loads(content)
        root = root[0] if isinstance(root, list) else root
        return {
            sequence: [
                {tag: _first(element) for tag, element in item.items()}
                for item in root.get(sequence, {}).get("Value") or ()
            ]
            for sequence in (_STORED, _FAILED)
        }
    with suppress(SyntaxError, ValueError):
        tree = ElementTree.fromstring(content)
        return {
            sequence: [
                {own.get("tag", ""): own.findtext("{*}Value", "").strip() for own in item}
                for item in tree.iterfind(f"*[@tag='{sequence}']/*")
            ]
            for sequence in (_STORED, _FAILED)
        }
    return {}


def _in_words(code: str) -> str:
    if not code.isdecimal():
        return " and gave no reason"
    meanings = (text for first, last, text in _FAILURE_REASONS if first <= int(code) <= last)
    return f": {next(meanings, 'for a reason of its own')} (FailureReason {int(code):#06x})"


def _first(element: dict[str, Any]) -> str:
    return str((element.get("Value") or [""])[0]).strip("\0 ")


def _value(row: dict[str, Any], keyword: str) -> str:
    return _first(row.get(_TAGS[keyword], {}))


def _checked(uid: object) -> str:
    """UIDs become the names of files."""
    if not _UID.fullmatch(str(uid)) or len(str(uid)) > 128:
        raise CuspidError("The PACS sent a UID that is not made of numbers and dots.")
    return str(uid)


def _host_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        host = parts.hostname and f"{parts.hostname}{f':{parts.port}' if parts.port else ''}"
    except ValueError:
        host = None
    if not (host and parts.scheme in ("http", "https") and url.isprintable()):
        raise CuspidError("--pacs should look like http://localhost:8042/dicom-web.")
    if parts.username:
        raise CuspidError("Give the sign-in as CUSPID_PACS_USER and CUSPID_PACS_PASSWORD.")
    return host

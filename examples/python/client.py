"""A Quorate client on the generated stubs: failover, reason codes, retry ids and routing."""

from __future__ import annotations

import secrets
import time
from collections import deque
from pathlib import Path
from typing import NamedTuple

import grpc
from quorate.v1 import admin_pb2_grpc, reads_pb2, writes_pb2

from partitioner import partition_of

_ATTEMPT_SECONDS = 5.0
_BACKOFF_SECONDS = 0.1
_NO_EFFECT = ("QUORUM_UNAVAILABLE", "BUSY")


class QuorateError(Exception):
    """A call did not succeed. Programs branch on `reason`, and the text is for people."""

    def __init__(self, reason: str, message: str):
        super().__init__(f"{reason}: {message}")
        self.reason = reason


class Route(NamedTuple):
    partition: int
    leader: int
    address: str


def _channel(address: str, tls_dir: str | None) -> grpc.Channel:
    """gRPC checks the server's CA and host name, but not its role, and reads the files only once."""
    if not tls_dir:
        return grpc.insecure_channel(address)
    files = (Path(tls_dir, name).read_bytes() for name in ("ca.crt", "tls.key", "tls.crt"))
    return grpc.secure_channel(address, grpc.ssl_channel_credentials(*files))


class Client:
    """Makes one call at a time, so each thread needs its own."""

    def __init__(self, addresses: list[str], timeout_seconds: float = 30.0, tls_dir: str | None = None):
        self._channels = deque(_channel(address, tls_dir) for address in addresses)
        self._timeout_seconds = timeout_seconds
        self._client_id = secrets.randbits(64)
        self._sequence = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for channel in self._channels:
            channel.close()

    def read(self, **query) -> reads_pb2.Answer:
        """Takes the fields of a Read, such as list_topics={}."""
        return self._call("Read", reads_pb2.Read(**query))

    def write(self, **change) -> writes_pb2.WriteResult:
        """Takes the fields of a Write, such as create_topic={"name": "orders"}. It takes effect at most once."""
        self._sequence += 1
        write_id = writes_pb2.WriteId(
            client_id=self._client_id,
            sequence=self._sequence,
            first_incomplete=self._sequence,
            # Read afresh, since the quorum forgets a client that has long been idle.
            after_offset=self.read(describe_quorum={}).quorum_status.offset,
        )
        return self._call("Write", writes_pb2.Write(id=write_id, **change))

    def route(self, topic: str, key: bytes) -> Route:
        """Keep the answer until its broker fails, or says that it no longer leads."""
        cluster = self.read(describe_cluster={"topics": [topic]}).cluster_metadata
        partitions = cluster.topics[0].partitions
        partition = partitions[partition_of(key, len(partitions))]
        for broker in cluster.brokers:
            if broker.id == partition.leader:
                return Route(partition.index, broker.id, broker.address)
        raise QuorateError("LEADER_NOT_AVAILABLE", f"Partition {partition.index} has no leader. Retry shortly.")

    def _call(self, method: str, request):
        """Sends the same request to one controller after another, until one of them settles it."""
        deadline = time.monotonic() + self._timeout_seconds
        in_doubt = False
        while True:
            try:
                stub = admin_pb2_grpc.AdminStub(self._channels[0])
                return getattr(stub, method)(request, timeout=_ATTEMPT_SECONDS)
            except grpc.RpcError as error:
                # With no trailer it was the connection that failed, perhaps after the request had arrived.
                reason = dict(error.trailing_metadata() or ()).get("quorate-reason", "OUTCOME_UNKNOWN")
                message = (error.details() or "").removeprefix(f"{reason}: ")
            if reason == "OUTCOME_UNKNOWN":
                in_doubt = method == "Write"
            elif reason not in _NO_EFFECT:
                raise QuorateError(reason, message)
            if time.monotonic() >= deadline:
                raise QuorateError("OUTCOME_UNKNOWN" if in_doubt else "QUORUM_UNAVAILABLE", message)
            self._channels.rotate(-1)
            time.sleep(_BACKOFF_SECONDS)

"""Tests against the running cluster in QUORATE_QUORUM, which needs a broker."""

import os
import unittest
from concurrent.futures import ThreadPoolExecutor

import grpc
from quorate.v1 import admin_pb2_grpc

from client import Client, QuorateError
from partitioner import partition_of

QUORUM = os.environ.get("QUORATE_QUORUM", "127.0.0.1:9190").split(",")


class LosesAnswers(admin_pb2_grpc.AdminServicer):
    """Stands for a controller that dies after each write has been made, and before it answers."""

    def __init__(self, channel):
        self._controller = admin_pb2_grpc.AdminStub(channel)
        self.lost = []

    def Read(self, request, context):
        return self._controller.Read(request)

    def Write(self, request, context):
        self.lost.append(self._controller.Write(request))
        context.abort(grpc.StatusCode.UNAVAILABLE, "Connection reset")


class ClientTest(unittest.TestCase):
    def setUp(self):
        channel = grpc.insecure_channel(QUORUM[0])
        self.addCleanup(channel.close)
        self.relay = LosesAnswers(channel)
        server = grpc.server(ThreadPoolExecutor())
        admin_pb2_grpc.add_AdminServicer_to_server(self.relay, server)
        self.relay_address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
        server.start()
        self.addCleanup(server.stop, None)

    def test_a_write_whose_answer_was_lost_takes_effect_once(self):
        with Client([self.relay_address, *QUORUM]) as client:
            created = client.write(create_topic={"name": "python-once"})
            self.assertEqual(self.relay.lost, [created])
            client.write(delete_topic={"name": "python-once"})

    def test_a_write_that_is_never_answered_is_not_called_refused(self):
        with Client([self.relay_address], timeout_seconds=0) as client, self.assertRaises(QuorateError) as raised:
            client.write(create_topic={"name": "python-unknown"}, dry_run=True)
        self.assertEqual(raised.exception.reason, "OUTCOME_UNKNOWN")

    def test_a_refusal_has_its_reason(self):
        with Client(QUORUM) as client, self.assertRaises(QuorateError) as raised:
            client.route("python-missing", b"key")
        self.assertEqual(raised.exception.reason, "UNKNOWN_TOPIC_OR_PARTITION")

    def test_keys_go_where_kafka_puts_them(self):
        expected = {"": 9, "a": 4, "ab": 2, "abcd": 8, "user-42": 4, "héllo€": 8}
        self.assertEqual({key: partition_of(key.encode(), 12) for key in expected}, expected)

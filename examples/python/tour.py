"""Creates a topic and finds the leaders of some keys. Usage: tour.py [HOST:PORT,...]"""

import os
import sys

from client import Client, QuorateError

quorum = sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:9190"

with Client(quorum.split(","), tls_dir=os.environ.get("QUORATE_TLS_DIR")) as client:
    try:
        created = client.write(create_topic={"name": "visits", "partitions": 12})
        print(f"Created visits at offset {created.offset}.")
    except QuorateError as error:
        if error.reason != "TOPIC_ALREADY_EXISTS":
            sys.exit(str(error))
        print("The topic visits is there already.")

    for key in ("user-42", "abcd"):
        route = client.route("visits", key.encode())
        print(f"{key}: partition {route.partition}, led by broker {route.leader} at {route.address}")

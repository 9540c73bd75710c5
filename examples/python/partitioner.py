"""Maps a key to a partition as Kafka's producer and Quorate's Java client do."""

_MULTIPLIER = 0x5BD1E995


def partition_of(key: bytes, partitions: int) -> int:
    return (_murmur2(key) & 0x7FFFFFFF) % partitions


def _murmur2(key: bytes) -> int:
    state = 0x9747B28C ^ len(key)
    for start in range(0, len(key), 4):
        word = int.from_bytes(key[start : start + 4], "little")
        if start + 4 <= len(key):
            word = _mix(word)
            state = _mix(state) ^ _mix(word ^ word >> 24)
        else:
            state = _mix(state ^ word)
    state = _mix(state ^ state >> 13)
    return state ^ state >> 15


def _mix(value: int) -> int:
    return value * _MULTIPLIER & 0xFFFFFFFF

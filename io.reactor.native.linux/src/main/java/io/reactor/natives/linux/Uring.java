package io.reactor.natives.linux;

/** The numbers and layouts that io_uring needs. They are the same on x86-64 and aarch64. */
final class Uring {
    static final int SYS_IO_URING_SETUP = 425;
    static final int SYS_IO_URING_ENTER = 426;
    static final int SYS_IO_URING_REGISTER = 427;

    static final int IORING_SETUP_CQSIZE = 1 << 3;
    static final int IORING_SETUP_R_DISABLED = 1 << 6;
    static final int IORING_SETUP_SUBMIT_ALL = 1 << 7;
    static final int IORING_SETUP_SINGLE_ISSUER = 1 << 12;
    static final int IORING_SETUP_DEFER_TASKRUN = 1 << 13;
    static final int IORING_FEAT_NO_IOWAIT = 1 << 17;
    static final int IORING_OFF_SQ_RING = 0;
    static final int IORING_OFF_SQES = 0x10000000;
    static final int IORING_ENTER_GETEVENTS = 1;
    static final int IORING_ENTER_EXT_ARG = 1 << 3;
    static final int IORING_ENTER_NO_IOWAIT = 1 << 7;
    static final int IORING_REGISTER_ENABLE_RINGS = 12;
    static final int IORING_REGISTER_PBUF_RING = 22;
    static final int IORING_UNREGISTER_PBUF_RING = 23;

    static final int IORING_OP_NOP = 0;
    static final int IORING_OP_POLL_ADD = 6;
    static final int IORING_OP_ACCEPT = 13;
    static final int IORING_OP_ASYNC_CANCEL = 14;
    static final int IORING_OP_SEND = 26;
    static final int IORING_OP_RECV = 27;

    static final int IOSQE_BUFFER_SELECT = 1 << 5;
    static final int IOSQE_CQE_SKIP_SUCCESS = 1 << 6;
    static final int IORING_POLL_ADD_MULTI = 1;
    static final int IORING_ACCEPT_MULTISHOT = 1;
    static final int IORING_RECV_MULTISHOT = 1 << 1;
    static final int IORING_ASYNC_CANCEL_ANY = 1 << 2;
    static final int IORING_CQE_F_BUFFER = 1;
    static final int IORING_CQE_F_MORE = 1 << 1;
    static final int IORING_CQE_BUFFER_SHIFT = 16;

    static final int PROT_READ = 1;
    static final int PROT_WRITE = 2;
    static final int MAP_SHARED = 1;
    static final int MAP_PRIVATE = 2;
    static final int MAP_ANONYMOUS = 0x20;
    static final int MSG_DONTWAIT = 0x40;

    private Uring() {}

    /** Returns whether a request that ended with this result says nothing of its socket, and may be made again. */
    static boolean wasInterrupted(int result) {
        return result == -Linux.ECANCELED || result == -Linux.EINTR || result == -Linux.EAGAIN;
    }

    // Each class below is a struct: its size, and the offsets of the fields in use.

    /** {@code io_uring_params}. */
    static final class Params {
        static final int BYTES = 120;
        static final int CQ_ENTRIES = 4;
        static final int FLAGS = 8;
        static final int FEATURES = 20;
        static final int SQ_OFF_HEAD = 40;
        static final int SQ_OFF_TAIL = 44;
        static final int SQ_OFF_ARRAY = 64;
        static final int CQ_OFF_HEAD = 80;
        static final int CQ_OFF_TAIL = 84;
        static final int CQ_OFF_CQES = 100;

        private Params() {}
    }

    /** {@code io_uring_sqe}. */
    static final class Sqe {
        static final int BYTES = 64;
        static final int OPCODE = 0;
        static final int FLAGS = 1;
        static final int IOPRIO = 2;
        static final int FD = 4;
        static final int ADDR = 16;
        static final int LEN = 24;
        static final int MSG_FLAGS = 28;
        static final int USER_DATA = 32;

        private Sqe() {}
    }

    /** {@code io_uring_cqe}. */
    static final class Cqe {
        static final int BYTES = 16;
        static final int USER_DATA = 0;
        static final int RES = 8;
        static final int FLAGS = 12;

        private Cqe() {}
    }

    /** {@code io_uring_getevents_arg}. */
    static final class GeteventsArg {
        static final int BYTES = 24;
        static final int TS = 16;

        private GeteventsArg() {}
    }

    /** {@code io_uring_buf}. */
    static final class Buf {
        static final int BYTES = 16;
        static final int ADDR = 0;
        static final int LEN = 8;
        static final int BID = 12;

        private Buf() {}
    }

    /** {@code io_uring_buf_ring}, which lies over the first {@link Buf}. */
    static final class BufRing {
        static final int TAIL = 14;

        private BufRing() {}
    }

    /** {@code io_uring_buf_reg}. */
    static final class BufReg {
        static final int BYTES = 40;
        static final int RING_ADDR = 0;
        static final int RING_ENTRIES = 8;

        private BufReg() {}
    }
}

    /* Holds an output that is one integer. Boxing it may take a time that depends on its value. */
    static class Box<T> {
        private T held;

        public Box(T initial) {
            held = initial;
        }

        public T get() {
            return held;
        }

        public void set(T next) {
            held = next;
        }
    }

(** Rows, splits, and the table of class counts of a split.

    Everything in model/ is executable and exact. Values are integers, without loss of generality: a
    column of finite floats becomes one of integers when multiplied by a power of two. Classes and
    levels are numbered from 0. A row of integer weight is that many copies of the row. *)

From Coq Require Export QArith List Bool Arith Lia.
Export ListNotations.
Open Scope nat_scope.

Record row := { values : list Z; label : nat }.

Definition value (c : nat) (x : row) : Z := nth c (values x) 0%Z.

Inductive question :=
| AtMost (threshold : Q)   (* x <= threshold is the first child *)
| ByLevel (levels : nat)     (* a child for each level *)
| InGroup (group : list Z).  (* these levels are the second child *)

Record split := { column : nat; test : question }.

Definition arity (s : split) : nat := match test s with ByLevel levels => levels | _ => 2 end.

Definition member (v : Z) (group : list Z) : bool := existsb (Z.eqb v) group.

Definition outcome (q : question) (v : Z) : nat :=
  match q with
  | AtMost t => if Qle_bool (inject_Z v) t then 0 else 1
  | ByLevel _ => Z.to_nat v
  | InGroup group => if member v group then 1 else 0
  end.

Definition branch (s : split) (x : row) : nat := outcome (test s) (value (column s) x).

Definition part (s : split) (rows : list row) (i : nat) : list row :=
  filter (fun x => branch s x =? i) rows.

Definition parts (s : split) (rows : list row) : list (list row) :=
  map (part s rows) (seq 0 (arity s)).

Definition count (rows : list row) (c : nat) : nat := length (filter (fun x => label x =? c) rows).

Definition class_counts (classes : nat) (rows : list row) : list nat :=
  map (count rows) (seq 0 classes).

Definition tabulate (classes : nat) (s : split) (rows : list row) : list (list nat) :=
  map (class_counts classes) (parts s rows).

(** At least two children hold [min_leaf] rows or more, and at least one row. *)
Definition legal (min_leaf : nat) (rows : list row) (s : split) : bool :=
  2 <=? length (filter (fun p => Nat.max 1 min_leaf <=? length p) (parts s rows)).

Lemma member_In v group : member v group = true <-> In v group.
Proof.
  unfold member. rewrite existsb_exists. split.
  - now intros (w & Hw & ->%Z.eqb_eq).
  - exists v. auto using Z.eqb_refl.
Qed.

Lemma in_part s rows i x : In x (part s rows i) <-> In x rows /\ branch s x = i.
Proof. unfold part. now rewrite filter_In, Nat.eqb_eq. Qed.

Lemma filter_map {A B} (f : A -> B) p l : filter p (map f l) = map f (filter (fun a => p (f a)) l).
Proof. induction l; simpl; [| destruct (p (f a)); rewrite IHl]; easy. Qed.

Lemma filter_shorter {A} p (l : list A) x : In x l -> p x = false -> length (filter p l) < length l.
Proof.
  assert (forall l, length (filter p l) <= length l) as Hle.
  { induction l0 as [| a ? ?]; simpl; [| destruct (p a); simpl]; lia. }
  intros (before & after & ->)%in_split Hx. rewrite filter_app, !app_length. simpl. rewrite Hx.
  pose proof (Hle before). pose proof (Hle after). lia.
Qed.

Definition separates (s : split) (x y : row) : Prop :=
  branch s x < arity s /\ branch s y < arity s /\ branch s x <> branch s y.

Lemma legal_separates min_leaf rows s :
  legal min_leaf rows s = true -> exists x y, In x rows /\ In y rows /\ separates s x y.
Proof.
  unfold legal, parts. rewrite filter_map, map_length. set (large := filter _ _).
  assert (NoDup large) as Hdistinct by apply NoDup_filter, seq_NoDup.
  assert (forall i, In i large -> i < arity s /\ exists x, In x (part s rows i)) as Hlarge.
  { intros i [Hi%in_seq Hsize%Nat.leb_le]%filter_In. split; [lia |].
    destruct (part s rows i) as [| x]; [simpl length in Hsize; lia | exists x; now left]. }
  destruct large as [| i [| j]]; [easy .. |]. intros _.
  destruct (Hlarge i) as (? & x & [? <-]%in_part), (Hlarge j) as (? & y & [? <-]%in_part);
    simpl; auto.
  exists x, y. repeat split; auto. inversion Hdistinct. simpl in *. intuition.
Qed.

Lemma separates_legal min_leaf rows s x y :
  min_leaf <= 1 -> In x rows -> In y rows -> separates s x y -> legal min_leaf rows s = true.
Proof.
  intros Hmin Hx Hy (Bx & By & Hne). unfold legal, parts. rewrite filter_map, map_length.
  apply Nat.leb_le, (NoDup_incl_length (l := [branch s x; branch s y])).
  - repeat constructor; simpl; intuition.
  - assert (forall z, In z rows -> Nat.max 1 min_leaf <= length (part s rows (branch s z))).
    { intros z Hz. assert (In z (part s rows (branch s z))) by now apply in_part.
      destruct (part s rows (branch s z)); [easy | simpl length; lia]. }
    intros i [<- | [<- | []]]; apply filter_In; rewrite in_seq, Nat.leb_le; split; auto; lia.
Qed.

(** The termination argument of the builder. *)
Lemma legal_part_smaller min_leaf rows s i :
  legal min_leaf rows s = true -> length (part s rows i) < length rows.
Proof.
  intros (x & y & Hx & Hy & _ & _ & Hne)%legal_separates.
  destruct (Nat.eq_dec (branch s x) i);
    [apply (filter_shorter _ _ y) | apply (filter_shorter _ _ x)]; auto; apply Nat.eqb_neq; lia.
Qed.
